from pathlib import PurePosixPath

from django.db import models

from usagelab.runs.models import Run, State
from usagelab.storage import folder_fetch


class Corpus(models.Model):
    """A name for the files of an analysis. One that a command added is shared by all researchers."""

    name = models.CharField(max_length=100, unique=True)
    run = models.OneToOneField(Run, models.CASCADE)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    @property
    def is_ready(self) -> bool:
        return self.run.state == State.SUCCEEDED


class Resource(models.Model):
    """A name for a file or folder that runs load. Only a command can make one."""

    name = models.CharField(max_length=100, unique=True)
    # An absolute path on the worker's machine, or `resources/KEY/NAME` in the storage.
    source = models.TextField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_stored(self) -> bool:
        return not PurePosixPath(self.source).is_absolute()

    @property
    def prefix(self) -> str:
        return str(PurePosixPath(self.source).parent)

    @property
    def path(self) -> str:
        """What to load on this machine."""
        if not self.is_stored:
            return self.source
        return str(folder_fetch(self.prefix) / PurePosixPath(self.source).name)
