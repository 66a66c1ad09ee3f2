"""`python -m tests.homes.make` writes this release's home folder, with something in every table.

Its texts are model-written or generated, and its ratings scripted. It needs WordNet, as the tests do.
"""

import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.crowd import in_installation
from tests.homes.kept import RECORD
from tests.installation import Installation
from usagelab.home import DATABASE, FILES

UNUSED = ("accounts.User_groups", "accounts.User_user_permissions")


def main():
    archive = Path(__file__).with_name(f"{version('usagelab')}.zip")
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home"), postgres=None) as made:
        for name in ("REDIS_URL", "USAGELAB_URL", "USAGELAB_S3_BUCKET"):
            made.env.pop(name, None)
        lacking = in_installation(made, "fill()", "tests.homes.filling")
        record = in_installation(made, "record()", "tests.homes.contents")
        with closing(sqlite3.connect(made.home / DATABASE)) as database:
            database.executescript("DELETE FROM django_session; VACUUM")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_LZMA) as packed:
            packed.writestr(RECORD, json.dumps(record, indent=1))
            for name in (DATABASE, *(f"{FILES}/{name}" for name in record["files"])):
                packed.write(made.home / name, name)
    print(f"Wrote {archive}, {archive.stat().st_size // 1000} kB.")
    lacking += [table for table, count in record["rows"].items() if not count and table not in UNUSED]
    if lacking:
        raise SystemExit(f"Add these to tests/homes/filling.py: {', '.join(lacking)}")


if __name__ == "__main__":
    main()
