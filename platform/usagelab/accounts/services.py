"""Making accounts, and what joining and leaving a study does to one."""

import secrets

from axes.utils import reset as forget_failed_logins
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotation.formats.errors import InputError
from annotation.studies.access import studies_managed
from annotation.studies.models import Invitation, Participant, Role, Study
from annotation.studies.people import invitation_accept, participant_add, participant_erase
from usagelab.accounts.models import User


def first_account_token() -> str | None:
    """Known only to whoever reads the server's output, and void once there is an administrator."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def user_join(user: User, invitation: Invitation) -> Participant:
    """A new user is stored only if the invitation still holds."""
    if user.pk is None:
        user.save()
    return _open_panel(user, invitation_accept(invitation, user))


@transaction.atomic
def user_add(user: User, study: Study, role: str) -> Participant:
    return _open_panel(user, participant_add(study, user, role))


@transaction.atomic
def crowd_join(invitation: Invitation, worker: str) -> User:
    """The worker's account in this study, made on their first visit. It has no password."""
    study = Study.objects.select_for_update(no_key=True).get(pk=invitation.study_id)
    known = study.participants.filter(name=worker, share__isnull=False, user__is_staff=False).first()
    if known and known.user:
        return known.user
    user = User.objects.create_user(f"crowd-{secrets.token_hex(6)}")
    participant = invitation_accept(invitation, user)
    participant.name, participant.share = worker, invitation.share
    participant.completion_code = invitation.completion_code
    participant.save(update_fields=["name", "share", "completion_code"])
    return user


@transaction.atomic
def identity_erase(participant: Participant) -> None:
    """An annotator's account goes too, unless another study has it."""
    user = participant.user
    participant_erase(participant)
    if user and not user.is_staff and not Participant.objects.filter(user=user).exists():
        forget_failed_logins(username=user.username)
        user.delete()


def password_reset_path(user: User, by: User) -> str:
    """A link that works once, for three days. It gives the account away, so `by` must gain nothing by it."""
    elsewhere = Participant.objects.filter(user=user).exclude(study__in=studies_managed(by))
    if not by.is_superuser and (user.is_staff or elsewhere.exists()):
        raise InputError(
            f"{user} has access beyond your studies, so only an administrator can reset the password."
        )
    number = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset", args=[number, default_token_generator.make_token(user)])


def _open_panel(user: User, participant: Participant) -> Participant:
    if participant.role != Role.ANNOTATOR and not user.is_staff:
        user.is_staff = True
        user.save(update_fields=["is_staff"])
    return participant
