"""The home folders that releases have made, each with a record of what it holds."""

import json
import zipfile
from pathlib import Path

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))
RECORD = "contents.json"
# Of every account in them.
PASSWORD = "correct horse battery"


def unpack(archive, home):
    """Returns the record."""
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(home)
    return json.loads((home / RECORD).read_text())
