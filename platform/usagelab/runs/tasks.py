"""The one Celery task. It only wakes a worker's devices, which then take runs from the database."""

import threading

from usagelab.celery import app

# One for each device of this worker.
alarms: list[threading.Event] = []


@app.task(name="usagelab.run")
def run_task(run_id: int) -> None:
    """It returns at once, so no run outlasts the broker's patience, and a second delivery does no harm."""
    for alarm in alarms:
        alarm.set()
