"""Ends a sign-in that is idle or too old, and keeps one without a second factor from every page."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from triage.actions import sign_ins
from triage.actions.sign_ins import Ending
from triage.middleware.headers import GetResponse
from triage.models import User
from triage.selectors.staff import has_second_factor

STARTED, ACTIVE = "started_at", "active_at"
WRITE_EVERY = 30
"""Seconds between writes of a session's activity, and so the most by which it can end early."""

WITHOUT_SESSIONS = ("/api/", "/hooks/", "/healthz", "/me/", "/favicon.ico")
OPEN_BEFORE_ENROLMENT = ("mfa_activate_totp", "account_reauthenticate", "account_logout")
FAREWELLS = {
    Ending.IDLE: "You were signed out because Lantern had not been used for a while.",
    Ending.TIME_LIMIT: "Your sign-in reached its time limit. Please sign in again.",
}


def is_background(request: HttpRequest) -> bool:
    """Made by htmx, for a part of a page that is already open."""
    return "HX-Request" in request.headers


def is_idle_poll(request: HttpRequest) -> bool:
    """A page's own refresh while nobody has touched it. It keeps neither a sign-in nor a claim alive."""
    return "Lantern-Idle" in request.headers


def start_clocks(request: HttpRequest) -> None:
    request.session[STARTED] = request.session[ACTIVE] = timezone.now().timestamp()


def seconds_since(request: HttpRequest, mark: str) -> float:
    return timezone.now().timestamp() - request.session.get(mark, 0)


def guard_sessions(get_response: GetResponse) -> GetResponse:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(WITHOUT_SESSIONS):
            request.user = AnonymousUser()
        elif isinstance(user := request.user, User):
            if ending := _ending(request):
                # The request goes on as a stranger's, which reloads the page behind a background request.
                sign_ins.note_sign_out(user=user, why=ending)
                auth.logout(request)
                messages.info(request, FAREWELLS[ending])
                return get_response(request)
            if not is_idle_poll(request) and seconds_since(request, ACTIVE) >= WRITE_EVERY:
                request.session[ACTIVE] = timezone.now().timestamp()
            if _must_enrol(request, user):
                return (
                    HttpResponseClientRefresh() if is_background(request) else redirect("mfa_activate_totp")
                )
        return get_response(request)

    return middleware


def _ending(request: HttpRequest) -> Ending | None:
    if seconds_since(request, ACTIVE) >= settings.SESSION_IDLE_SECONDS:
        return Ending.IDLE
    return Ending.TIME_LIMIT if seconds_since(request, STARTED) >= settings.SESSION_LIMIT_SECONDS else None


def _must_enrol(request: HttpRequest, user: User) -> bool:
    if not settings.REQUIRE_TOTP or has_second_factor(user):
        return False
    return request.path not in map(reverse, OPEN_BEFORE_ENROLMENT)
