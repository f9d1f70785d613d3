"""The record of signing in and out, and the ending of someone's sessions."""

from enum import StrEnum
from typing import Any

from allauth.account.internal.stagekit import LOGIN_SESSION_KEY
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from triage.actions import audit
from triage.models import Event, User


class Failure(StrEnum):
    PASSWORD = "password"
    SECOND_FACTOR = "second_factor"
    DEACTIVATED = "deactivated"
    SINGLE_SIGN_ON = "single_sign_on"


class Ending(StrEnum):
    CHOSEN = "chosen"
    IDLE = "idle"
    TIME_LIMIT = "time_limit"


@transaction.atomic
def note_sign_in(*, user: User, single_sign_on: bool) -> None:
    audit.record(Event.SIGNED_IN, actor=user, single_sign_on=single_sign_on)
    # Django never removes them by itself, and one can hold a message that names a member.
    Session.objects.filter(expire_date__lt=timezone.now()).delete()


def note_failure(*, user: User | None, why: Failure) -> None:
    """`user` is whose account was tried. Who tried is not known, so there is no actor."""
    audit.record(Event.SIGN_IN_FAILED, user=user.pk if user else None, why=why)


def note_sign_out(*, user: User, why: Ending) -> None:
    audit.record(Event.SIGNED_OUT, actor=user, why=why)


def end_sign_ins(user: User, *, keep: str | None = None) -> None:
    """`keep` is the key of a session to spare."""
    live = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=keep)
    theirs = [each.pk for each in live.iterator() if _belongs(each.get_decoded(), user)]
    Session.objects.filter(pk__in=theirs).delete()


def _belongs(session: dict[str, Any], user: User) -> bool:
    awaiting_code = session.get(LOGIN_SESSION_KEY, {}).get("user_pk")
    return session.get(SESSION_KEY) == str(user.pk) or awaiting_code == user_pk_to_url_str(user)
