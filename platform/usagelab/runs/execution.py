"""One attempt of a run: the kind's function, then storing what it made."""

import logging
import platform
import re
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from django.db import DatabaseError, close_old_connections, transaction
from django.utils import timezone

from annotation.formats.errors import InputError
from modeling.progress import Progress
from usagelab.runs.kind import Job
from usagelab.runs.kinds import KINDS
from usagelab.runs.models import Run, State
from usagelab.runs.reports import report_create
from usagelab.storage import folder_delete, folder_store

log = logging.getLogger(__name__)

LIBRARIES = ("usagelab", "numpy", "scipy", "gensim", "torch", "transformers", "simplemma", "spacy")
SECONDS_PER_UPDATE = 0.5


def run_execute(run_id: int, attempt: int) -> None:
    run = Run.objects.get(pk=run_id)
    run.attempt = attempt
    log.info("Started %s, attempt %d", run, attempt)
    try:
        stored = _work(run)
    except Exception as error:
        stored, is_input = False, isinstance(error, InputError)
        log.error("%s", error, exc_info=not is_input)
        message = str(error) if is_input else f"{type(error).__name__}: {error}"
        close_old_connections()
        run.while_current().update(
            state=State.FAILED,
            error=message.replace("\0", ""),
            error_is_input=is_input,
            finished_at=timezone.now(),
        )
    if not stored:
        folder_delete(run.prefix)


def _work(run: Run) -> bool:
    kind = KINDS[run.kind]
    with tempfile.TemporaryDirectory() as out:
        job = Job(run, Path(out), _progress(run))
        outcome = kind.work(kind.settings.parse(run.settings), job)
        job.progress(1, "Storing the results")
        close_old_connections()
        artifacts = folder_store(job.out, run.prefix)
    run.result = outcome.result | (
        {"predictions": asdict(outcome.predictions)} if outcome.predictions else {}
    )
    versions = {"python": platform.python_version()} | {
        name: version(name) for name in LIBRARIES if name in sys.modules
    }
    done = {"state": State.SUCCEEDED, "progress": 1, "stage": "", "finished_at": timezone.now()}
    with transaction.atomic():
        if not run.while_current().update(result=run.result, artifacts=artifacts, versions=versions, **done):
            return False
        if outcome.predictions and run.gold:
            report_create(run, run.gold, run.settings["measure"])
    with suppress(OSError):  # the run has succeeded, whatever becomes of these
        folder_delete(job.checkpoints.prefix)
    return True


def _progress(run: Run) -> Progress:
    last_time, last_step = 0.0, ""

    def report(share: float, stage: str) -> None:
        nonlocal last_time, last_step
        step = re.sub(r"[\d.,]+", "", stage)  # a stage that only counts up is not logged again
        if step != last_step:
            log.info("%s", stage)
        elif time.monotonic() - last_time < SECONDS_PER_UPDATE:
            return
        last_time, last_step = time.monotonic(), step
        try:
            run.while_current().update(progress=share, stage=stage)
        except DatabaseError:  # a restart or a long lock must not cost the work
            close_old_connections()

    return report
