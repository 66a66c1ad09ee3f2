"""Addresses for a proxy or a monitor. They need no login, and so say only what works."""

import logging
from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from usagelab.runs.models import Run
from usagelab.scratch import has_room
from usagelab.workers.marks import mark_is_seen
from usagelab.workers.models import Device

log = logging.getLogger(__name__)

KEEP_SECONDS = 5


def _database() -> bool:
    Run.objects.exists()
    return True


def _broker() -> bool:
    from usagelab.celery import app  # Celery is slow to import

    with app.connection_for_write() as broker:
        broker.connect()
    return True


CHECKS: dict[str, Callable[[], bool]] = {
    "database": _database,
    "broker": _broker,
    "storage": mark_is_seen,
    "disk": has_room,
    "workers": lambda: Device.objects.answering().filter(trouble="").exists(),
}


def _works(name: str) -> bool:
    try:
        return CHECKS[name]()
    except Exception as error:
        log.warning("The health check of the %s failed: %s", name, error)
        return False


def services_state() -> dict[str, bool]:
    """Kept for a few seconds, so that asking often cannot tie up the threads that annotators need."""
    if cache.add("health-checked", True, KEEP_SECONDS):
        cache.set("health", {name: _works(name) for name in CHECKS}, None)
    return cache.get("health", dict.fromkeys(CHECKS, False))


def _answer(state: dict[str, bool]) -> JsonResponse:
    return JsonResponse({"ok": all(state.values())} | state, status=200 if all(state.values()) else 503)


@login_not_required
@never_cache
def live(request: HttpRequest) -> JsonResponse:
    return _answer({})


@login_not_required
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """People can annotate, which takes only the database."""
    return _answer({"database": _works("database")})


@login_not_required
@never_cache
def services(request: HttpRequest) -> JsonResponse:
    return _answer(services_state())
