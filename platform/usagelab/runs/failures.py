"""Whose fault a failed attempt is: the user's, who is told what to change, or ours, with the log."""

import platform

from django.utils import timezone

from annotation.formats.errors import InputError
from usagelab.runs.models import Run, State
from usagelab.runs.outages import is_full_disk, is_outage, patiently
from usagelab.runs.services import runs_give_up


def attempt_fail(run: Run, error: Exception) -> None:
    if is_outage(error):
        patiently(lambda: runs_give_up(run.while_current(), "It lost its connection to the database."))
        return
    advice = _advice(error)
    failed = {
        "state": State.FAILED,
        "error": (advice or f"{type(error).__name__}: {error}").replace("\0", ""),
        "error_is_input": bool(advice),
        "finished_at": timezone.now(),
    }
    patiently(lambda: run.while_current().update(**failed))


def _advice(error: Exception) -> str:
    if is_full_disk(error):
        return f"A disk that {platform.node()} writes to is full. Free some space, then retry."
    if isinstance(error, InputError):
        return str(error)
    # By name, as torch is not to be imported for its exception.
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return "The run ran out of memory. Choose a smaller model, batch or corpus, or use a larger machine."
    return ""
