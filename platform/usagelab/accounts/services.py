"""Making accounts, and what joining a study does to one."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from annotation.studies.models import Invitation, Participant, Role, Study
from annotation.studies.people import invitation_accept, participant_add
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


def _open_panel(user: User, participant: Participant) -> Participant:
    if participant.role != Role.ANNOTATOR and not user.is_staff:
        user.is_staff = True
        user.save(update_fields=["is_staff"])
    return participant
