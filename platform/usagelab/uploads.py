"""Uploaded files as a path that a reader can take."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from annotation.formats.errors import InputError
from usagelab.scratch import scratch_folder

MAX_NAME_BYTES = 250


@contextmanager
def on_disk(*uploads: UploadedFile) -> Iterator[Path]:
    """The one file, or a folder of them. Each keeps its own name, which messages quote."""
    with scratch_folder() as folder:
        paths = [Path(folder, Path(upload.name or "upload").name) for upload in uploads]
        for upload, path in zip(uploads, paths, strict=True):
            if len(path.name.encode()) > MAX_NAME_BYTES or path.exists():
                raise InputError(f"{path.name}: the name is too long or stands twice. Upload a zip instead.")
            with path.open("wb") as copy:
                shutil.copyfileobj(upload, copy)
        yield paths[0] if len(paths) == 1 else folder
