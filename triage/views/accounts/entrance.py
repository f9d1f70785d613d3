"""The pages for someone who is not yet signed in."""

from typing import Any

from allauth.account import views as account
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from allauth.mfa.base import views as mfa
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from triage.actions import credentials, invitations
from triage.errors import Refused
from triage.models import Site
from triage.selectors import staff
from triage.views.access import link_token
from triage.views.accounts import mail
from triage.views.accounts.forms import ForgottenForm, JoinForm, NewPasswordForm


class SignIn(account.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"provider": settings.OIDC_ISSUER and settings.OIDC_NAME}


def enter_code(request: HttpRequest) -> HttpResponse:
    # allauth takes a form with no code for a security key's, and fails on it.
    if request.method == "POST" and "code" not in request.POST:
        return redirect("mfa_authenticate")
    return mfa.authenticate(request)


@require_http_methods(["GET", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    try:
        invitation = staff.invitation_with_token(token := link_token(request))
    except Refused as refusal:
        return _ask_for_link(request, "Join Lantern", refusal)
    form = JoinForm(_answers(request), invitation.email)
    if form.is_valid():
        try:
            user = invitations.accept(invitation=invitation, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return perform_login(request, user)
    provider = invitation.email and settings.OIDC_ISSUER and settings.OIDC_NAME
    context = {"form": form, "token": token, "invitation": invitation, "provider": provider}
    return render(request, "accounts/join.html", context)


@require_http_methods(["GET", "POST"])
def reset_password(request: HttpRequest) -> HttpResponse:
    try:
        user = staff.user_with_reset_token(token := link_token(request))
        form = NewPasswordForm(_answers(request), user)
        if form.is_valid():
            credentials.reset_password(token=token, **form.cleaned_data)
            # They are not signed in by this: a link must never stand in for the second factor.
            messages.success(request, "Your password is changed. Sign in with it.")
            return redirect("account_login")
    except Refused as refusal:
        return _ask_for_link(request, "Choose a new password", refusal)
    return render(request, "accounts/reset.html", {"form": form, "token": token, "account": user})


@require_http_methods(["GET", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    site = Site.get()
    form = ForgottenForm(request.POST or None) if site.smtp_host else None
    if form and form.is_valid():
        user = staff.user_with_email(form.cleaned_data["email"])
        # Someone who has only single sign-on must not outlast their account at the provider.
        has_password = user and user.is_active and user.has_usable_password()
        if user and has_password and ratelimit.consume(request, action="reset_password", key=user.email):
            mail.send_reset_link_unseen(site, user.email, credentials.issue_reset_link(user=user, actor=None))
        messages.success(request, "If that address has an account, a link is on its way to it.")
        return redirect("account_login")
    return render(request, "accounts/forgotten.html", {"form": form})


def _answers(request: HttpRequest) -> Any:
    return request.POST if "password" in request.POST else None


def _ask_for_link(request: HttpRequest, title: str, refusal: Refused) -> HttpResponse:
    problem = refusal if request.method == "POST" else None
    context = {"title": title, "problem": problem}
    return render(request, "accounts/open.html", context, status=403 if problem else 200)
