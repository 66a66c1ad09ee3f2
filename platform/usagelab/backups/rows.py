"""Copying every row between the database and a SQLite file."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import JSONField, Model, TextField
from django.db.models.functions import Cast

from annotation.formats.errors import InputError
from annotation.studies.bulk import insert_rows
from usagelab.backups.layout import models_kept
from usagelab.home import DATABASE

ALIAS = "backup"
BATCH = 5000


def home_upgrade(folder: Path) -> None:
    """Create or migrate another home, just as any command would on a laptop."""
    laptop = {"USAGELAB_HOME": str(folder), "DATABASE_URL": "", "USAGELAB_S3_BUCKET": ""}
    command = [sys.executable, "-P", "-m", "usagelab", "study", "list"]
    done = subprocess.run(command, env=os.environ | laptop, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise InputError(f"The backup's database cannot be opened: {cause}")


@contextmanager
def home_database(folder: Path) -> Iterator[str]:
    """The alias under which queries reach that home's database."""
    # One file with no journal beside it, from which deleted rows are really gone.
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA secure_delete=ON"}
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / DATABASE, "OPTIONS": options}
    complete = connections.configure_settings({DEFAULT_DB_ALIAS: given})[DEFAULT_DB_ALIAS]
    connections[ALIAS] = DatabaseWrapper(complete, ALIAS)
    try:
        yield ALIAS
    finally:
        connections[ALIAS].close()
        del connections[ALIAS]


def rows_replace(source: str, target: str) -> None:
    """Both have this release's tables. Call it in a transaction on `target`: keys are checked at its end."""
    database, models = connections[target], models_kept()
    with database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            try:
                with database.wrap_database_errors:
                    _copy(model, source, target)
            except DataError as error:
                raise InputError(
                    f"A row of {model._meta.db_table} does not fit this database: {error}"
                ) from None
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy(model: type[Model], source: str, target: str) -> None:
    database = connections[target]
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    # JSON goes as text, which keeps a JSON null apart from SQL's.
    columns = [Cast(f.attname, TextField()) if isinstance(f, JSONField) else f.attname for f in fields]
    prepare = [(TextField() if isinstance(f, JSONField) else f).get_db_prep_save for f in fields]
    rows = model._base_manager.using(source).order_by("pk").values_list(*columns).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        ready = (
            [convert(value, database) for convert, value in zip(prepare, row, strict=True)] for row in batch
        )
        insert_rows(model, [str(field.column) for field in fields], ready, using=target)
