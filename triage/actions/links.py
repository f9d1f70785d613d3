"""Links the accounts of one person. Only an admin does, and only while each account consents."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from triage.actions import audit, derived
from triage.actions.locks import lock_members
from triage.connectors import ledger
from triage.errors import Refused
from triage.keys import keyed_hash
from triage.models import Event, Forum, Member, User
from triage.models.histories import Link
from triage.selectors.access import forums_of
from triage.selectors.links import linked_to

MOST_ACCOUNTS = 5


@transaction.atomic
def link(*, member: Member, other: Member, admin: User) -> None:
    """Whatever either is already linked to joins too."""
    if member == other:
        raise Refused("That is the same account.")
    accounts = lock_people(pk__in=[member.pk, other.pk])
    _require_admin_of(accounts, admin)
    if member not in accounts or other not in accounts or not all(each.consents for each in accounts):
        raise Refused("Both accounts must consent before they are linked.")
    if other in linked_to(member):
        raise Refused("These accounts are already linked.")
    if len(accounts) > MOST_ACCOUNTS:
        raise Refused(f"One person can have at most {MOST_ACCOUNTS} linked accounts.")
    person, now = uuid4(), timezone.now()
    for each in accounts:
        fields = {"person": person, "key": keyed_hash("tombstone", "link", each.key), "linked_at": now}
        Link.objects.update_or_create(member=each, defaults=fields)
        audit.record(Event.MEMBER_LINKED, actor=admin, member=each, accounts=len(accounts))
    derived.go_over([member.pk], pressing=True)


@transaction.atomic
def unlink(*, member: Member, admin: User) -> None:
    """Parts one account from the person's others."""
    lock_people(pk=member.pk)
    _require_admin_of([member], admin)
    found = Link.objects.filter(member=member).first()
    if found is None:
        raise Refused("This account is not linked.")
    # A restored backup would otherwise join again what someone has asked to be parted.
    ledger.add_erasure(found.key, timezone.now())
    part(member, admin)


def replay_unlinking(key: str, at: datetime) -> None:
    undone = Member.objects.filter(link__key=key, link__linked_at__lte=at)
    if member := undone.first():
        lock_people(pk=member.pk)
        if undone.exists():
            part(member, None)


def part(member: Member, admin: User | None) -> None:
    """The caller holds `lock_people`."""
    others = list(linked_to(member))
    if not others:
        return
    parted = [member, *others] if len(others) == 1 else [member]
    Link.objects.filter(member__in=parted).delete()
    derived.forget_shared(member)
    for each in parted:
        audit.record(Event.MEMBER_UNLINKED, actor=admin, member=each)
    derived.go_over(each.pk for each in (member, *others))


def _require_admin_of(accounts: Collection[Member], admin: User) -> None:
    own = set(forums_of(admin).values_list("pk", flat=True))
    if not admin.is_admin or any(each.forum_id not in own for each in accounts):
        raise Refused("That takes an admin of every forum in which this person has a linked account.")


def lock_people(*also: Forum, **filters: Any) -> list[Member]:
    """Locks the matching members and all their linked accounts: first their forums, then their rows.

    Links change only under all those forums' locks, but which forums they are must be read before. If that
    has changed meanwhile, rolling back frees the locks, so that they are always taken in one order.
    """
    named = Member.objects.filter(**filters)
    linked = Member.objects.filter(link__person__in=named.values("link__person"))
    accounts = named.values_list("pk", "forum").union(linked.values_list("pk", "forum"))
    while True:
        with transaction.atomic():
            forums = {*dict(accounts.all()).values(), *(forum.pk for forum in also)}
            lock_forums(forums)
            forum_of = dict(accounts.all())
            if forums.issuperset(forum_of.values()):
                return lock_members(pk__in=forum_of)
            transaction.set_rollback(True)


def lock_forums(ids: Collection[int]) -> None:
    # Someone unknown has no row to lock, so a forum's changes of consent and of links take turns.
    list(Forum.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True))
