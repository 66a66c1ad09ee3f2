"""Making, loading and checking tokens."""

import hashlib
import secrets

from django.shortcuts import get_object_or_404
from django.utils import timezone

from usagelab.accounts.models import User
from usagelab.api.models import Token


def token_create(user: User, name: str) -> str:
    """Returns the secret."""
    secret = f"usagelab_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def token_access(user: User, token_id: int) -> Token:
    return get_object_or_404(user.tokens, pk=token_id)


def token_user(secret: str) -> User | None:
    token = Token.objects.filter(digest=_digest(secret), user__is_active=True).select_related("user").first()
    if token is None:
        return None
    if token.last_used_on != (today := timezone.localdate()):  # so that reading does not write every time
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.user


def _digest(secret: str) -> str:
    """A secret is too random to be guessed from a fast hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
