"""Where django-allauth's sign-in meets Lantern's rules."""

from typing import Any

import qrcode
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from allauth.mfa.adapter import DefaultMFAAdapter
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from qrcode.image.svg import SvgPathFillImage

from triage.actions import credentials, sign_ins
from triage.actions.sign_ins import Ending, Failure
from triage.keys import cipher
from triage.middleware.sessions import STARTED, seconds_since
from triage.models import User
from triage.selectors import staff
from triage.views.access import StaffRequest
from triage.views.accounts import throttle

FRESH_SECONDS = 10 * 60
_MISMATCH = "That name and password do not match an account."


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _MISMATCH,
        "username_password_mismatch": _MISMATCH,
        "too_many_login_attempts": "There have been too many wrong tries. Wait a few minutes and try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **given: Any) -> User | None:
        login = given.get("username") or given.get("email") or ""
        tried = staff.user_called(login)
        guess = throttle.take_guess(request, login, tried)
        if guess is None:
            raise self.validation_error("too_many_login_attempts")
        if user := super().authenticate(request, **given):
            guess.rollback()
        else:
            sign_ins.note_failure(user=tried, why=Failure.PASSWORD)
        return user

    def pre_authenticate(self, request: HttpRequest, **given: Any) -> None:
        """Here allauth would count guesses by name alone, which lets anyone lock anyone out."""

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        sign_ins.note_failure(user=user, why=Failure.DEACTIVATED)
        return super().respond_user_inactive(request, user)

    def post_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse:
        sign_ins.note_sign_in(user=user, single_sign_on="sociallogin" in (kwargs["signal_kwargs"] or {}))
        response = super().post_login(request, user, **kwargs)
        throttle.remember_browser(response, user)
        return response

    def logout(self, request: StaffRequest) -> None:
        sign_ins.note_sign_out(user=request.user, why=Ending.CHOSEN)
        super().logout(request)

    def set_password(self, user: User, password: str) -> None:
        credentials.change_password(user=user, password=password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("preferences")

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Not straight after signing in, nor of someone who has neither a password nor a code to give."""
        request = context.request
        is_stale = seconds_since(request, STARTED) > FRESH_SECONDS
        return is_stale and bool(self.get_reauthentication_methods(request.user))


class SecondFactorAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is not right, or has been used. Try the next one."
    }

    def build_totp_svg(self, url: str) -> str:
        """On white, because allauth's transparent code cannot be scanned from a dark page."""
        return qrcode.make(url, image_factory=SvgPathFillImage).to_string(encoding="unicode")

    def encrypt(self, text: str) -> str:
        return cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher().decrypt(encrypted_text).decode()
