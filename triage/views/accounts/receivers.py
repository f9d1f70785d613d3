"""Passes on what Django and allauth report only by signal."""

from typing import Any

from allauth.mfa import signals
from allauth.mfa.models import Authenticator
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from triage.actions import credentials, sign_ins
from triage.actions.credentials import Change
from triage.middleware.sessions import start_clocks
from triage.models import User

_CHANGES = {
    (signals.authenticator_removed, Authenticator.Type.TOTP): Change.SECOND_FACTOR_REMOVED,
    (signals.authenticator_reset, Authenticator.Type.RECOVERY_CODES): Change.RECOVERY_CODES_REPLACED,
    (signals.authenticator_used, Authenticator.Type.RECOVERY_CODES): Change.RECOVERY_CODE_USED,
}


@receiver(user_logged_in)
def signed_in(request: HttpRequest, **kwargs: Any) -> None:
    start_clocks(request)


@receiver(signals.authentication_failed)
def wrong_code(user: User, **kwargs: Any) -> None:
    sign_ins.note_failure(user=user, why=sign_ins.Failure.SECOND_FACTOR)


@receiver(signals.authenticator_added)
def factor_added(request: HttpRequest, user: User, authenticator: Authenticator, **kwargs: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        credentials.note_second_factor(user=user, session_key=request.session.session_key)


@receiver([signal for signal, _ in _CHANGES])
def factor_changed(signal: Any, user: User, authenticator: Authenticator, **kwargs: Any) -> None:
    if change := _CHANGES.get((signal, authenticator.type)):
        credentials.note_change(change, user=user, actor=user)
