"""Files in Django's storage, which workers on other machines share with the web server."""

import io
import shutil
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


def folder_store(folder: Path, prefix: str) -> dict[str, int]:
    """Returns each file's relative name and its size."""
    sizes = {}
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        name = path.relative_to(folder).as_posix()
        _store(path, f"{prefix}/{name}")
        sizes[name] = path.stat().st_size
    return sizes


def folder_fetch(prefix: str) -> Path:
    """A local folder, to be read only, with the files under a prefix. Those must never change."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(prefix))
    folder = Path(settings.HOME, "downloads", prefix)
    if not folder.exists():
        unfinished = folder.with_name(uuid.uuid4().hex)
        for name in _names(prefix):
            _fetch(name, unfinished / Path(name).relative_to(prefix))
        unfinished.rename(folder)
    return folder


def folder_delete(prefix: str) -> None:
    for name in list(_names(prefix)):
        default_storage.delete(name)


@dataclass(frozen=True)
class Shelf:
    """The latest whole copy of a file under each key: trained spaces, or a run's checkpoints."""

    prefix: str

    def get(self, key: str, destination: Path) -> bool:
        try:
            _fetch(max(self._marks(key)).removesuffix(".done"), destination)
        except (ValueError, FileNotFoundError):  # there is none, or it has just been replaced
            return False
        return True

    def put(self, key: str, file: Path) -> None:
        older = self._marks(key)
        name = f"{self.prefix}/{key}/{time.time_ns()}"
        _store(file, name)
        # A storage has no atomic rename, so a mark says that the copy is whole.
        default_storage.save(f"{name}.done", File(io.BytesIO()))
        for mark in older:
            default_storage.delete(mark)
            default_storage.delete(mark.removesuffix(".done"))

    def _marks(self, key: str) -> list[str]:
        return [name for name in _names(f"{self.prefix}/{key}") if name.endswith(".done")]


def _store(path: Path, name: str) -> None:
    with path.open("rb") as content:
        default_storage.save(name, File(content))


def _fetch(name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as content, path.open("wb") as copy:
        shutil.copyfileobj(content, copy)


def _names(prefix: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(prefix)
    except FileNotFoundError:
        return
    yield from (f"{prefix}/{name}" for name in files)
    for name in folders:
        yield from _names(f"{prefix}/{name}")
