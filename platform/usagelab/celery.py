"""The Celery app. `usagelab worker` runs it."""

from celery import Celery
from celery.signals import setup_logging

app = Celery("usagelab", include=["usagelab.runs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Celery sets up its own unless this signal has a receiver."""
