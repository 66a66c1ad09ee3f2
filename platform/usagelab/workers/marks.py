"""Telling whether a worker and the web server have the same files."""

import io
import uuid

from django.core.files import File
from django.core.files.storage import default_storage

from usagelab.workers.models import StorageMark


def mark_place() -> None:
    """At the web server's start, where it also proves that the storage can be written."""
    mark = StorageMark.objects.first() or StorageMark(name=f"marks/{uuid.uuid4().hex}")
    if not default_storage.exists(mark.name):
        default_storage.save(mark.name, File(io.BytesIO()))
    mark.save()


def mark_is_seen() -> bool:
    mark = StorageMark.objects.first()
    return mark is None or default_storage.exists(mark.name)
