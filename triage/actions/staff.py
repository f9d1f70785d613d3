"""Changes to who is on the staff, and to what they may see."""

from collections.abc import Collection

from allauth.socialaccount.models import SocialAccount
from django.db import transaction

from triage.actions import audit, claims, sign_ins
from triage.errors import Refused
from triage.models import Event, Forum, Role, Site, User
from triage.models.invitations import Invitation, ResetLink
from triage.selectors import staff


def lock_staff(actor: User | None) -> None:
    """Changes to accounts take turns, so that what one checks still holds when it commits."""
    Site.objects.select_for_update().get_or_create(pk=1)
    if actor and not staff.site_admins().filter(pk=actor.pk).exists():
        raise Refused("You are no longer an admin of every forum.")


def free_email(email: str, *, owner: User | None = None) -> str:
    """The address as it is stored. It signs someone in, so no two accounts share one."""
    if staff.user_called(email) not in (None, owner):
        raise Refused(f"Someone on the staff already has the address {email}.")
    return email.lower()


def chosen_forums(all_forums: bool, forums: Collection[Forum]) -> list[int]:
    if not (all_forums or forums):
        raise Refused("Choose at least one forum, or all of them.")
    return [] if all_forums else sorted(forum.pk for forum in forums)


@transaction.atomic
def change_staff(
    *, actor: User, user: User, role: Role, all_forums: bool, forums: Collection[Forum], email: str
) -> None:
    lock_staff(actor)
    user = User.objects.get(pk=user.pk)
    ids = chosen_forums(all_forums, forums)
    values = {"role": role, "all_forums": all_forums, "email": free_email(email, owner=user)}
    changed = [name for name, value in values.items() if getattr(user, name) != value]
    if set(ids) != set(user.forums.values_list("pk", flat=True)):
        changed.append("forums")
    if not changed:
        return

    was = Role(user.role)
    User.objects.filter(pk=user.pk).update(**values)
    user.forums.set(ids)
    if "email" in changed:
        # Whoever holds the old address must not keep a way in.
        SocialAccount.objects.filter(user=user).delete()
        user.reset_links.all().delete()
        Invitation.objects.exclude(email="").filter(email=values["email"]).delete()
    access = {"role": role, "role_before": was, "all_forums": all_forums, "forums": ids}
    fields = list(map(audit.Name, changed))
    audit.record(Event.STAFF_CHANGED, actor=actor, user=user.pk, fields=fields, **access)
    _follow_change(user, actor)


@transaction.atomic
def set_active(*, actor: User, user: User, active: bool) -> None:
    lock_staff(actor)
    if User.objects.filter(pk=user.pk, is_active=not active).update(is_active=active):
        # On reactivation too: a sign-in that was under way at the deactivation must not come back to life.
        sign_ins.end_sign_ins(user)
        user.reset_links.all().delete()
        audit.record(Event.STAFF_CHANGED, actor=actor, user=user.pk, active=active)
        _follow_change(user, actor)


def _follow_change(user: User, actor: User) -> None:
    if not staff.site_admins().exists():
        raise Refused("Lantern needs an admin of every forum, and this is the last. Add another first.")
    user = User.objects.get(pk=user.pk)
    if not (user.is_active and user.is_site_admin):
        # They saw each of these links, and could use one to get back in.
        Invitation.objects.filter(issued_by=user).delete()
        ResetLink.objects.filter(issued_by=user).delete()
    claims.free_lost_work(user=user, actor=actor)
