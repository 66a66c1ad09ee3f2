"""Doing a run without a worker."""

from usagelab.runs.execution import run_execute
from usagelab.runs.models import Run, State


def execute(run):
    """An attempt in this process, which has torch loaded already."""
    run.refresh_from_db()
    Run.objects.filter(pk=run.pk).update(state=State.RUNNING, attempt=run.attempt + 1)
    run_execute(run.pk, run.attempt + 1)
    return Run.objects.get(pk=run.pk)
