"""Temporary folders in the home, which do not pile up when their process is killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings

MIN_FREE_BYTES = 50 * 2**20


def has_room() -> bool:
    return shutil.disk_usage(settings.HOME).free >= MIN_FREE_BYTES


@contextmanager
def scratch_folder() -> Iterator[Path]:
    scratch_clear()
    with ExitStack() as stack:
        with _locked(_root(), fcntl.LOCK_SH):  # or it could be cleared before it is locked
            folder = Path(tempfile.mkdtemp(dir=_root()))
            stack.enter_context(_locked(folder, fcntl.LOCK_EX))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def scratch_clear() -> None:
    """A folder is locked while in use, so an unlocked one was left by a dead process."""
    with _locked(_root(), fcntl.LOCK_EX):
        for folder in _root().iterdir():
            with suppress(OSError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(folder)


def _root() -> Path:
    (root := Path(settings.HOME, "scratch")).mkdir(exist_ok=True)
    return root


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
