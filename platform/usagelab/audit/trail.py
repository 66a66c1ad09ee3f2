"""Writing the audit trail, and who may read which part of it."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.studies.access import studies_managed
from annotation.studies.models import Gold, Study
from usagelab.accounts.models import User
from usagelab.audit.models import Action, Event

log = logging.getLogger(__name__)

PAGING = timedelta(minutes=10)


def audit(user: User | None, action: Action, subject: str, study: Study | None = None) -> None:
    """None is the command line."""
    names = {"user_name": user.username if user else "", "study_name": study.name if study else ""}
    event = Event.objects.create(user=user, action=action, subject=subject, study=study, **names)
    transaction.on_commit(lambda: log.info("%s", event, extra=names | {"action": action}))


def audit_gold(user: User | None, gold: Gold) -> None:
    audit(user, Action.EXPORTED, f"gold version {gold.version} with the hash {gold.hash}", gold.study)


def audit_pages(user: User, subject: str, study: Study) -> None:
    """An export that is fetched page by page is recorded once in a while, not for every page."""
    recent = Event.objects.filter(user=user, study=study, subject=subject, at__gt=timezone.now() - PAGING)
    if not recent.exists():
        audit(user, Action.EXPORTED, subject, study)


def events_visible(user: User) -> QuerySet[Event]:
    """What one did oneself, and what anyone did in one's studies."""
    if user.is_superuser:
        return Event.objects.all()
    return Event.objects.filter(Q(user=user) | Q(study__in=studies_managed(user)))
