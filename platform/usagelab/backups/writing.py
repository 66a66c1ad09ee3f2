"""Taking a backup while people work."""

import os
import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotation.formats.errors import InputError
from usagelab.audit.models import Action
from usagelab.audit.trail import audit
from usagelab.backups.layout import FOLDERS_LEFT_OUT, FORMAT, LEFT_OUT, MANIFEST, Manifest
from usagelab.backups.rows import home_database, home_upgrade, rows_replace
from usagelab.corpora.models import Resource
from usagelab.home import DATABASE, FILES
from usagelab.runs.models import Run, State
from usagelab.scratch import scratch_folder
from usagelab.storage import file_names

TRIES = 3


@dataclass(frozen=True)
class Snapshot:
    """What the copy of the database says, at the one moment when it was taken."""

    manifest: Manifest
    runs: set[int]
    # Each file that a finished run names, with its size and that run.
    results: dict[str, tuple[int, int]]


def backup_write(file: Path) -> list[str]:
    """`file` appears whole or not at all, readable only by its owner. Returns warnings."""
    for _ in range(TRIES):
        with (
            scratch_folder() as folder,
            tempfile.TemporaryDirectory(".unfinished", ".", file.parent) as beside,
        ):
            snapshot = _snapshot(folder)
            sizes = _archive(Path(beside, "zip"), folder, snapshot)
            lacking = {run for name, (size, run) in snapshot.results.items() if sizes.get(name) != size}
            if Run.objects.filter(pk__in=lacking).count() == len(lacking):  # else one was deleted meanwhile
                Path(beside, "zip").replace(file)
                break
    else:
        raise InputError("Runs kept being deleted while the backup was taken. Try again.")
    audit(None, Action.EXPORTED, f"everything to the backup {file.name}")
    warnings = [f"Files of run {run} are missing or damaged in the storage." for run in sorted(lacking)]
    return warnings + [
        f"The resource {each} is only a name for {each.source}, which is not in the backup."
        for each in Resource.objects.all()
        if not each.is_stored
    ]


def _snapshot(folder: Path) -> Snapshot:
    """Neither way takes a lock that a writer would wait for."""
    taken_at = timezone.now()
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM INTO %s", [str(folder / DATABASE)])
    else:
        home_upgrade(folder)
        with home_database(folder) as copy, transaction.atomic(copy), transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            rows_replace(DEFAULT_DB_ALIAS, copy)
    with home_database(folder) as copy:
        for model in LEFT_OUT:
            model._base_manager.using(copy).all().delete()
        applied = sorted(MigrationRecorder(connections[copy]).applied_migrations())
        runs = Run.objects.using(copy).only("attempt", "artifacts")
        return Snapshot(
            Manifest(format=FORMAT, version=version("usagelab"), taken_at=taken_at, migrations=applied),
            set(runs.values_list("pk", flat=True)),
            {
                f"{run.prefix}/{name}": (size, run.pk)
                for run in runs.filter(state=State.SUCCEEDED)
                for name, size in run.artifacts.items()
            },
        )


def _archive(file: Path, folder: Path, snapshot: Snapshot) -> dict[str, int]:
    """Files are stored before the rows that name them, so listing them after the snapshot misses none."""
    names, sizes = [name for name in file_names() if _belongs(name, snapshot)], {}
    file.touch(mode=0o600)
    with file.open("wb") as output:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, snapshot.manifest.model_dump_json())
            archive.write(folder / DATABASE, DATABASE)
            for name in names:
                try:
                    content = default_storage.open(name)
                except FileNotFoundError:  # such as a checkpoint that has just been replaced
                    continue
                with content, archive.open(f"{FILES}/{name}", "w", force_zip64=True) as entry:
                    shutil.copyfileobj(content, entry)
                sizes[name] = archive.getinfo(f"{FILES}/{name}").file_size
        output.flush()
        os.fsync(output.fileno())
    return sizes


def _belongs(name: str, snapshot: Snapshot) -> bool:
    if of_run := re.match(r"runs/(\d+)/", name):
        return int(of_run[1]) in snapshot.runs
    return not name.startswith(FOLDERS_LEFT_OUT)
