"""Passwords, second factors and single sign-on identities."""

import itertools
import re
from datetime import timedelta
from enum import StrEnum

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.utils import timezone

from triage.actions import audit, invitations, sign_ins
from triage.actions.staff import lock_staff
from triage.errors import Refused
from triage.models import Event, User
from triage.models.invitations import ResetLink
from triage.selectors import staff

RESET_LASTS = timedelta(hours=2)


class Change(StrEnum):
    PASSWORD = "password"
    PASSWORD_RESET = "password_reset"
    RESET_LINK_ISSUED = "reset_link_issued"
    SECOND_FACTOR_ADDED = "second_factor_added"
    SECOND_FACTOR_REMOVED = "second_factor_removed"
    RECOVERY_CODES_REPLACED = "recovery_codes_replaced"
    RECOVERY_CODE_USED = "recovery_code_used"
    SINGLE_SIGN_ON_LINKED = "single_sign_on_linked"


def note_change(change: Change, *, user: User, actor: User | None) -> None:
    audit.record(Event.CREDENTIALS_CHANGED, actor=actor, user=user.pk, change=change)


@transaction.atomic
def change_password(*, user: User, password: str, change: Change = Change.PASSWORD) -> None:
    """Django ends every other session, since each bears a hash of the old password."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.reset_links.all().delete()
    note_change(change, user=user, actor=user)


@transaction.atomic
def issue_reset_link(*, user: User, actor: User | None) -> str:
    _lock_for_rescue(user, actor)
    if not User.objects.filter(pk=user.pk, is_active=True).exists():
        raise Refused(f"The account of {user} is deactivated. Reactivate it first.")
    # A stranger can ask for a link by mail, so that must not cancel one that an admin has handed over.
    (user.reset_links if actor else user.reset_links.filter(expires_at__lte=timezone.now())).all().delete()
    note_change(Change.RESET_LINK_ISSUED, user=user, actor=actor)
    return invitations.save_link(ResetLink(user=user, issued_by=actor), "reset_password", RESET_LASTS)


@transaction.atomic
def reset_password(*, token: str, password: str) -> None:
    lock_staff(None)
    change_password(user=staff.user_with_reset_token(token), password=password, change=Change.PASSWORD_RESET)


@transaction.atomic
def note_second_factor(*, user: User, session_key: str | None) -> None:
    """Ends the user's other sessions, which would else count as having passed a factor they never gave."""
    sign_ins.end_sign_ins(user, keep=session_key)
    note_change(Change.SECOND_FACTOR_ADDED, user=user, actor=user)


@transaction.atomic
def clear_second_factor(*, user: User, actor: User | None) -> None:
    """The lost phone may be signed in, so their sessions end too."""
    _lock_for_rescue(user, actor)
    if Authenticator.objects.filter(user=user).delete()[0]:
        sign_ins.end_sign_ins(user)
        note_change(Change.SECOND_FACTOR_REMOVED, user=user, actor=actor)


def _lock_for_rescue(user: User, actor: User | None) -> None:
    # Or an unattended screen would be enough to take an admin's account for good.
    if actor == user:
        raise Refused("Change your own password and two-step sign-in from your own account page.")
    lock_staff(actor)


@transaction.atomic
def link_identity(*, identity: SocialAccount, verified_email: str, name: str) -> User:
    """Ties someone's first single sign-on to the account, or the invitation, that has their address."""
    lock_staff(None)
    user = staff.user_with_email(verified_email)
    if user is None and (invitation := staff.invitation_for(verified_email)):
        username = _free_username(invitation.email)
        user = invitations.accept(invitation=invitation, username=username, name=name, password=None)
    if user is None or not user.is_active:
        raise Refused("There is no account or invitation for your e-mail address. Ask an admin for one.")
    # An address can pass to a new person at the provider, who must not inherit the account.
    known = SocialAccount.objects.filter(provider=identity.provider)
    if known.filter(user=user, extra_data=identity.extra_data).exists():
        raise Refused("The account with your e-mail address belongs to another identity. Ask an admin.")
    identity.user = user
    identity.save()
    note_change(Change.SINGLE_SIGN_ON_LINKED, user=user, actor=user)
    return user


def _free_username(email: str) -> str:
    stem = re.sub(r"[^\w.-]", "", email.partition("@")[0]) or "staff"
    names = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    return next(name for name in names if staff.user_called(name) is None)
