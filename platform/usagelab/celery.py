"""The Celery app. `usagelab worker` runs it."""

from celery import Celery

app = Celery("usagelab", include=["usagelab.runs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
