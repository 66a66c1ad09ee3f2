"""Keeps everyone but researchers out of the admin panel, and refuses oversized requests unread."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

PANEL = "/admin/"
MAX_UPLOAD_BYTES = 2_000_000_000
MAX_REQUEST_BYTES = 1_000_000

View = Callable[[HttpRequest], HttpResponse]


def gate(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        in_panel = request.path_info.startswith(PANEL) and request.user.is_authenticated
        if in_panel and not request.user.is_staff:
            raise PermissionDenied
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > (MAX_UPLOAD_BYTES if in_panel else MAX_REQUEST_BYTES):
            return render(request, "413.html", {"limit": MAX_UPLOAD_BYTES}, status=413)
        if in_panel:  # it is not translated, and a German browser would get German decimal commas
            translation.activate("en")
        return respond(request)

    return middleware
