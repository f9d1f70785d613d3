"""The only way to an account."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from triage.actions import audit
from triage.actions.staff import chosen_forums, free_email, lock_staff
from triage.errors import Refused
from triage.models import Event, Forum, Role, User
from triage.models.invitations import Invitation, OneTimeLink
from triage.selectors import staff
from triage.selectors.access import token_digest

INVITATION_LASTS = timedelta(days=7)
FIRST_LINK_LASTS = timedelta(days=1)


def save_link(link: OneTimeLink, page: str, lasts: timedelta) -> str:
    """Returns the address. Its token is in the fragment, which browsers send to no log or referrer."""
    token = secrets.token_hex(24)
    link.digest, link.expires_at = token_digest(token), timezone.now() + lasts
    link.save()
    return f"{settings.SITE_URL}{reverse(page)}#{token}"


@transaction.atomic
def invite(*, actor: User, email: str, role: Role, all_forums: bool, forums: Collection[Forum]) -> str:
    """Returns the link, which replaces any earlier one for this address."""
    lock_staff(actor)
    invitation = Invitation(email=free_email(email), role=role, all_forums=all_forums, issued_by=actor)
    return _issue(invitation, chosen_forums(all_forums, forums), INVITATION_LASTS)


@transaction.atomic
def invite_first_admin() -> str | None:
    """A new link in place of the last, for as long as there is no active admin of every forum."""
    lock_staff(None)
    if staff.site_admins().exists():
        return None
    return _issue(Invitation(role=Role.ADMIN, all_forums=True), [], FIRST_LINK_LASTS)


def _issue(invitation: Invitation, forums: list[int], lasts: timedelta) -> str:
    Invitation.objects.filter(email=invitation.email).delete()
    link = save_link(invitation, "join", lasts)
    invitation.forums.set(forums)
    audit.record(Event.STAFF_INVITED, actor=invitation.issued_by, **_offer(invitation))
    return link


@transaction.atomic
def revoke(*, actor: User, invitation: Invitation) -> None:
    lock_staff(actor)
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refused("That invitation has just been used or revoked.")
    audit.record(Event.STAFF_INVITED, actor=actor, invitation=invitation.pk, revoked=True)


@transaction.atomic
def accept(
    *, invitation: Invitation, username: str, name: str, password: str | None, email: str = ""
) -> User:
    """With no password, the account is for single sign-on alone. Only the first admin gives an `email`."""
    lock_staff(None)
    if not Invitation.objects.filter(pk=invitation.pk).exists():
        raise Refused("This link has just been used or revoked.")
    if staff.user_called(username):
        raise Refused(f"Someone already has the user name {username}. Choose another.")
    user = User.objects.create_user(
        username,
        free_email(invitation.email or email),
        password,
        first_name=name,
        role=invitation.role,
        all_forums=invitation.all_forums,
    )
    user.forums.set(invitation.forums.all())
    audit.record(Event.STAFF_JOINED, actor=user, **_offer(invitation))
    Invitation.objects.filter(pk=invitation.pk).delete()
    return user


def _offer(invitation: Invitation) -> dict[str, object]:
    return {
        "invitation": invitation.pk,
        "role": Role(invitation.role),
        "all_forums": invitation.all_forums,
        "forums": list(invitation.forums.values_list("pk", flat=True)),
    }
