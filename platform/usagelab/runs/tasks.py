"""What a Celery worker does: take runs, and sweep up after dead workers."""

import logging
import threading

from celery.signals import worker_ready, worker_shutting_down
from django.db import connection

from usagelab.celery import app
from usagelab.runs.services import runs_sweep
from usagelab.runs.supervisor import stopping, supervise

log = logging.getLogger(__name__)

SWEEP_SECONDS = 10


@app.task(name="usagelab.run")
def run_task(run_id: int) -> None:
    """Acknowledged before it starts, so the broker never delivers a long run again."""
    try:
        supervise(run_id)
    finally:
        connection.close()


@worker_ready.connect
def start_sweeper(**_: object) -> None:
    def sweep() -> None:
        while not stopping.wait(SWEEP_SECONDS):
            try:
                runs_sweep()
            except Exception:
                log.exception("The sweep failed and will be tried again")
                connection.close()

    threading.Thread(target=sweep, daemon=True).start()


@worker_shutting_down.connect
def hand_back_runs(**_: object) -> None:
    stopping.set()
