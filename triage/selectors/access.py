"""Who may see which forum."""

import hashlib
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from triage.errors import Refused
from triage.models import Case, Forum, Member, Role, User

M = TypeVar("M", bound=Model)
# Every request asks, and building the query would cost more than answering it.
_OWN_FORUMS = """
SELECT * FROM triage_forum WHERE %s OR id IN (SELECT forum_id FROM triage_user_forums WHERE user_id = %s)
ORDER BY name
"""
# There are few, so ruling them out is cheaper than looking up each case's member.
_HELD = Member.objects.filter(held_until__isnull=False).values("pk")


def scoped(rows: QuerySet[M], user: User, forum: str = "forum") -> QuerySet[M]:
    """The rows of the user's own forums. `forum` is the path from a row to its forum or forum id."""
    # Given ids and not a subquery, Postgres knows when a forum is too quiet to find by scanning.
    return rows if user.all_forums else rows.filter(**{f"{forum}__in": [f.pk for f in own_forums(user)]})


def own_forums(user: User) -> list[Forum]:
    if user.forums_at_hand is not None:
        return user.forums_at_hand
    return list(Forum.objects.raw(_OWN_FORUMS, [user.all_forums, user.pk]))


def forums_of(user: User) -> QuerySet[Forum]:
    return scoped(Forum.objects.all(), user, "pk")


def cases_of(user: User) -> QuerySet[Case]:
    """Only clinicians see a case that is held after a withdrawal."""
    cases = scoped(Case.objects.all(), user)
    return cases if user.is_clinician else cases.exclude(member__in=_HELD)


def members_of(user: User) -> QuerySet[Member]:
    return scoped(Member.objects.filter(held_until=None), user)


def staff_of(forum: Forum | None, *roles: Role) -> QuerySet[User]:
    """Active staff in these roles who may see the forum, or with no forum, all of them."""
    staff = User.objects.filter(is_active=True, role__in=roles)
    return staff.filter(Q(all_forums=True) | Q(forums=forum)).distinct() if forum else staff


def token_digest(token: str) -> str:
    # A token is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def forum_with_token(token: str) -> Forum | None:
    return Forum.objects.filter(tokens__digest=token_digest(token), tokens__revoked_at=None).first()


def forum_named(name: str) -> Forum:
    if forum := Forum.objects.filter(name__iexact=name.strip()).first():
        return forum
    raise Refused(f"There is no forum called {name}. Add it with source_add.")
