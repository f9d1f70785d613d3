"""Every page says here who may open it. Which forums they see is the selectors' part."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh

from triage.errors import Gone, Refused
from triage.middleware.sessions import is_background
from triage.models import User
from triage.selectors.access import own_forums

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    user: User


def _only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # The page behind a background request reloads, which takes members' words off the screen.
                return (
                    HttpResponseClientRefresh()
                    if is_background(request)
                    else redirect_to_login(request.get_full_path())
                )
            if not allowed(request.user):
                raise PermissionDenied
            request.user.forums_at_hand = own_forums(request.user)
            try:
                return view(request, *args, **kwargs)
            except Gone:
                raise Http404 from None

        return checked

    return decorate


for_staff = _only(lambda user: True)
for_readers = _only(lambda user: not user.is_admin)
"""Moderators and clinicians. An admin reads members' words only through the audit log, with a reason."""
for_clinicians = _only(lambda user: user.is_clinician)
for_admins = _only(lambda user: user.is_admin)
for_site_admins = _only(lambda user: user.is_site_admin)


def link_token(request: HttpRequest) -> str:
    """lantern.js posts the token from the link's fragment. Without it, the person pastes the whole link."""
    return request.POST.get("token", "").strip().rpartition("#")[2]


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """Turns an action's refusal into a message on the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
