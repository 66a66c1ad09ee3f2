"""A visitor's address, when a TLS proxy stands between them and the server."""

from django.http import HttpRequest


def visitor_address(request: HttpRequest) -> str:
    """The last entry is the one that the proxy wrote. The visitor can make up the others."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    return forwarded or request.META["REMOTE_ADDR"]
