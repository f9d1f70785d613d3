"""Limits password guesses, in such a way that guessing cannot lock the staff out.

A browser in which someone has signed in before gets an allowance of its own, which no stranger can spend.
Other guesses count against the account and the address together, and more loosely against each alone.
"""

import secrets
from datetime import timedelta

from allauth.core.internal import ratelimit
from allauth.core.internal.httpkit import clean_client_ip
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from triage.keys import keyed_hash
from triage.models import User

BROWSER_KNOWN_FOR = timedelta(days=180)
LIMITS = {
    "browser": "5/5m/key",
    "account_at_address": "5/5m/key",
    "address": "30/5m/key",
    # Above the 60 an hour that one address can try, so that one address cannot close an account.
    "account": "100/h/key",
}


def take_guess(request: HttpRequest, login: str, user: User | None) -> ratelimit.RateLimitUsage | None:
    """None past a limit. A guess is counted before it is checked, and a right one is rolled back."""
    taken = ratelimit.RateLimitUsage([])
    for limit, key in _allowances(request, login, user).items():
        usage = ratelimit.consume(request, app="triage", action=limit, config=LIMITS, key=key, limit_get=True)
        if usage is None:
            taken.rollback()
            return None
        taken.usage += usage.usage
    return taken


def remember_browser(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        _cookie(user),
        secrets.token_hex(8),
        salt=user.get_session_auth_hash(),
        max_age=BROWSER_KNOWN_FOR,
        path="/accounts/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _cookie(user: User) -> str:
    return f"browser_{user.pk}"


def _allowances(request: HttpRequest, login: str, user: User | None) -> dict[str, str]:
    # A new password starts afresh. An unknown name may be a password in the wrong box, hence the key.
    account = user.get_session_auth_hash() if user else keyed_hash("throttle", login.lower())
    if user and (browser := request.get_signed_cookie(_cookie(user), "", account, BROWSER_KNOWN_FOR)):
        return {"browser": browser}
    address = _address(request)
    keys = {"account_at_address": f"{account} {address}", "address": address, "account": account}
    return {limit: key for limit, key in keys.items() if key}


def _address(request: HttpRequest) -> str:
    """The client's address as the proxy saw it, or nothing: the socket's peer is the same for everyone."""
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    if not 0 < settings.PROXY_COUNT <= len(hops):
        return ""
    return ratelimit.truncate_ip(clean_client_ip(hops[-settings.PROXY_COUNT]) or "")
