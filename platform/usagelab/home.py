"""The folder that holds all state, and getting it ready for use."""

import gc
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from filelock import FileLock

from annotation.formats.errors import InputError

# Inside a home.
DATABASE = "usagelab.sqlite3"
FILES = "files"
# Any number that nothing else in the PostgreSQL database locks.
MIGRATION_LOCK = 0x757361


def home() -> Path:
    folder = Path(os.environ.get("USAGELAB_HOME") or "~/.usagelab").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    file = home() / "secret-key"
    with FileLock(home() / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


def setup() -> None:
    # Not setdefault: the variable may be left over from another Django project in the same shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "usagelab.settings"
    # Runs start in a folder of their own, where a relative path would name another home.
    os.environ["USAGELAB_HOME"] = str(home())
    # An import or a gold makes millions of objects that stay, which the default walks again and again.
    gc.set_threshold(20_000)
    django.setup()


def migrate(upgrade: bool = True) -> None:
    """Without `upgrade`, a PostgreSQL database of an older release is refused: its server may be running."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with _migrating_alone():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            key[0] in loader.migrated_apps
            for key in loader.applied_migrations - loader.disk_migrations.keys()
        ):
            raise InputError("The database was written by a newer usagelab. Upgrade to open it.")
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if not upgrade and loader.applied_migrations and connection.vendor == "postgresql":
            raise InputError("This usagelab is newer than the lab's database. Upgrade the web server first.")
        call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _migrating_alone() -> Iterator[None]:
    from django.db import connection

    if connection.vendor == "sqlite":
        with FileLock(home() / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:  # the others may be on other machines
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
