from django.db import models

from usagelab.runs.models import Run, State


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
    """A name for a file or folder on the worker's machine. Only a command can make one."""

    name = models.CharField(max_length=100, unique=True)
    path = models.TextField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
