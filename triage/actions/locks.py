"""A member's row is the lock for their posts, cases and consent. Take it before anything else of theirs."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from triage.errors import Gone
from triage.models import Case, Member


def lock_members(*conditions: Q, **filters: Any) -> list[Member]:
    # Always in one order, so that two batches cannot deadlock.
    return list(Member.objects.filter(*conditions, **filters).order_by("pk").select_for_update(no_key=True))


def lock_members_by_id(ids: Iterable[int]) -> dict[int, Member]:
    return {member.pk: member for member in lock_members(pk__in=set(ids))}


def lock_case(case: Case) -> Case:
    """The case as it is now, which nothing else can change until the transaction ends."""
    lock_members(pk=case.member_id)
    if fresh := Case.objects.select_related("member", "forum", "claimed_by").filter(pk=case.pk).first():
        return fresh
    raise Gone("This case no longer exists.")
