"""Claims a run and watches the process that does its work."""

import codecs
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.db import DatabaseError, close_old_connections
from django.db.models import F
from django.utils import timezone

from usagelab.runs.models import Run, State
from usagelab.runs.services import runs_give_up

BEAT_SECONDS = 1.0
MAX_LOG_BYTES = 2_000_000

# Set when the worker is told to stop: the run goes back to the queue at no cost to its attempts.
stopping = threading.Event()


def supervise(run_id: int, on_beat: Callable[[], None] = lambda: None) -> None:
    """Returns when the run has ended. Does nothing if it is not queued, as when a message comes twice."""
    while not stopping.is_set() and (run := _claim(run_id)):
        with tempfile.TemporaryDirectory(prefix="usagelab-run-") as scratch:
            _attempt(run, Path(scratch), on_beat)


def _claim(run_id: int) -> Run | None:
    run = Run.objects.filter(pk=run_id, state=State.QUEUED).first()
    if run is None:
        return None
    now = timezone.now()
    claimed = Run.objects.filter(pk=run_id, state=State.QUEUED, attempt=run.attempt).update(
        state=State.RUNNING,
        attempt=run.attempt + 1,
        attempts_left=F("attempts_left") - 1,
        started_at=now,
        heartbeat_at=now,
        progress=0,
        stage="Starting",
    )
    run.attempt += 1
    return run if claimed else None


def _attempt(run: Run, scratch: Path, on_beat: Callable[[], None]) -> None:
    for name in ("work", "tmp"):
        (scratch / name).mkdir()
    with (scratch / "log").open("wb") as output, (scratch / "log").open("rb") as written:
        child = subprocess.Popen(
            [sys.executable, "-u", "-P", "-m", "usagelab.runs.child", str(run.pk), str(run.attempt)],
            cwd=scratch / "work",
            # Its temporary files go with the scratch folder, even if it is killed.
            env=os.environ | {"TMPDIR": str(scratch / "tmp"), "HF_HUB_DISABLE_PROGRESS_BARS": "1"},
            # The child ends when this pipe closes, so it does not outlive a killed worker.
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

        def copy_log(limit: int) -> None:
            if text := decoder.decode(written.read(max(0, limit))).replace("\0", ""):
                run.log.create(text=text)

        try:
            while _alive(child) and not stopping.is_set():
                try:
                    copy_log(MAX_LOG_BYTES - written.tell())
                    if not run.while_current().update(heartbeat_at=timezone.now()):
                        break
                    on_beat()
                except DatabaseError:  # a restart or a long lock must not cost the work
                    close_old_connections()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.communicate()
        # Of a log that is too long, the end is kept: a traceback stands there.
        written.seek(max(written.tell(), output.seek(0, os.SEEK_END) - MAX_LOG_BYTES // 10))
        copy_log(MAX_LOG_BYTES)
    if stopping.is_set():
        back = {
            "state": State.QUEUED,
            "stage": "Its worker was stopped.",
            "attempts_left": F("attempts_left") + 1,
        }
        run.while_current().update(**back)
    elif child.returncode == -signal.SIGKILL:
        runs_give_up(run.while_current(), "The process was killed, perhaps for lack of memory.")
    else:
        runs_give_up(run.while_current(), f"The process ended with status {child.returncode}.")


def _alive(child: subprocess.Popen[bytes]) -> bool:
    try:
        child.wait(BEAT_SECONDS)
    except subprocess.TimeoutExpired:
        return True
    return False
