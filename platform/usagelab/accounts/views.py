"""Getting in: the first account, invitations, crowd links, and passwords."""

import re

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from annotation.formats.errors import InputError
from annotation.studies.models import Invitation, Role
from annotation.studies.people import invitations_open
from usagelab.accounts.models import User
from usagelab.accounts.services import crowd_join, first_account_token, user_join

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


class PasswordChange(SuccessMessageMixin, PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("start")
    success_message = _("Your password is changed.")


class PasswordReset(PasswordResetConfirmView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("start")
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND


def start(request: HttpRequest) -> HttpResponse:
    return redirect("console:studies" if request.user.is_staff else "annotate:home")


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    expected = first_account_token()
    if expected is None or not constant_time_compare(token, expected):
        return redirect("start")
    form = AccountForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        login(request, form.save(), PASSWORD_BACKEND)
        return redirect("start")
    return render(request, "accounts/first_account.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations_open().select_related("study").filter(token=token, share=None).first()
    if invitation is None:
        return render(request, "accounts/join.html", status=404)
    known = request.user if isinstance(request.user, User) else None
    form = None if known else AccountForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        user = form.save(commit=False) if form else known
        assert user is not None
        try:
            participant = user_join(user, invitation)
        except InputError as error:
            messages.error(request, str(error))
        else:
            if not known:
                login(request, user, PASSWORD_BACKEND)
            page = "annotate:study" if participant.role == Role.ANNOTATOR else "console:study"
            return redirect(page, invitation.study_id)
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


@login_not_required
def crowd(request: HttpRequest, token: str) -> HttpResponse:
    """Only the button joins, so a link preview takes no place. A full link lets its workers back in."""
    invitation = Invitation.objects.select_related("study").filter(token=token, share__isnull=False).first()
    if invitation is None:
        return render(request, "accounts/join.html", status=404)
    worker = (request.POST.get("worker") or request.GET.get("PROLIFIC_PID", "")).strip()
    valid = re.fullmatch(r"[\w-]{4,64}", worker, re.ASCII)
    if request.method == "POST" and valid:
        try:
            login(request, crowd_join(invitation, worker), PASSWORD_BACKEND)
        except InputError:
            return render(request, "accounts/join.html", status=404)
        return redirect("annotate:study", invitation.study_id)
    return render(
        request, "accounts/crowd.html", {"invitation": invitation, "worker": worker if valid else ""}
    )
