"""Backups that must be refused, or that warn. tests/lab/test_backups.py takes them under load."""

import json
import stat
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.formats.errors import InputError
from annotation.studies.models import Study
from tests import samples
from usagelab.backups.restoring import backup_restore
from usagelab.backups.writing import backup_write
from usagelab.corpora.resources import resource_add
from usagelab.runs.models import Run, State
from usagelab.storage import file_names


def altered(file, changes):
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(copy := file.with_name("altered.zip"), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return copy


def test_a_backup_warns_of_what_it_lacks_and_a_restore_overwrites_nothing(
    transactional_db, settings, tmp_path
):
    settings.MEDIA_ROOT, file = tmp_path / "files", tmp_path / "backup.zip"
    samples.study("sample", judged=True)
    run = Run.objects.create(kind="terms", settings={}, state=State.SUCCEEDED, artifacts={"a": 4, "gone": 1})
    default_storage.save(f"{run.prefix}/a", ContentFile(b"text"))
    elsewhere = resource_add("elsewhere", tmp_path)
    assert backup_write(file) == [
        f"Files of run {run.pk} are missing or damaged in the storage.",
        f"The resource elsewhere is only a name for {tmp_path}, which is not in the backup.",
    ]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="overwrites nothing"):
        backup_restore(file)

    for rows in (Study.objects.all(), Run.objects.all(), elsewhere):
        rows.delete()
    settings.MEDIA_ROOT = tmp_path / "empty"
    manifest = json.loads(zipfile.ZipFile(file).read("backup.json"))
    manifest["migrations"].append(["runs", "9999_later"])
    (cut := tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-100])
    for wrong, cause in [
        (lambda: cut, "is damaged"),
        (lambda: altered(file, {"backup.json": json.dumps(manifest)}), "newer usagelab"),
        (lambda: altered(file, {"usagelab.sqlite3": "no database"}), "cannot be opened"),
    ]:
        with pytest.raises(InputError, match=cause):
            backup_restore(wrong())
        assert (Study.objects.count(), list(file_names())) == (0, [])

    backup_restore(file)
    assert (Study.objects.get().name, list(file_names())) == ("sample", [f"{run.prefix}/a"])
    assert samples.study("next").pk > Study.objects.get(name="sample").pk
