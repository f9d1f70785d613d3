"""Grants and withdrawals, ordered by their own time and not by their arrival."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from triage import jobs
from triage.actions import alerts, audit, derived, erasure, lessons, links
from triage.actions.locks import lock_members
from triage.connectors import ledger
from triage.keys import keyed_hash
from triage.models import (
    AuditEntry,
    Cause,
    ConsentChange,
    Event,
    Forum,
    Member,
    Reading,
    Revision,
    Tombstone,
    User,
    Via,
)

UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
"""The time of a grant that comes from a file, so that every withdrawal is later."""


class Consent(StrEnum):
    GRANTED = "granted"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"
    """A later change is already known."""


def member_key(forum: Forum, member_id: str) -> str:
    return keyed_hash("tombstone", forum.name, member_id)


@transaction.atomic
def grant(
    *, forum: Forum, member_id: str, policy_version: str, at: datetime | None = None, name: str = ""
) -> Consent:
    """An explicit grant, which overrides an earlier withdrawal. On a tie the withdrawal wins."""
    key, at = member_key(forum, member_id), no_later_than_now(at)
    links.lock_forums([forum.pk])
    member = next(iter(lock_members(forum=forum, external_id=member_id)), None)
    if Tombstone.objects.filter(key=key, withdrawn_at__gte=at).exists() or (
        member and member.consent_at > at
    ):
        return Consent.SUPERSEDED

    member = member or Member(forum=forum, external_id=member_id, key=key)
    was_held = not member.consents
    is_news = member.pk is None or was_held or member.policy_version != policy_version
    member.policy_version, member.consent_at, member.held_until = policy_version, at, None
    member.name = name or member.name
    member.save()
    if is_news:
        ConsentChange.objects.create(
            member=member, granted=True, policy_version=policy_version, via=Via.FORUM, at=at
        )
        audit.record(Event.CONSENT_GRANTED, member=member, via=Via.FORUM)
    if was_held:
        Revision.objects.filter(post__member=member, reading=Reading.STOPPED).update(reading=Reading.PENDING)
        derived.go_over([member.pk])
        jobs.wake(jobs.SCORE)
    return Consent.GRANTED


@transaction.atomic
def grant_from_file(
    *, forum: Forum, member_ids: Iterable[str], policy_version: str = "file", actor: User | None = None
) -> int:
    """Grants to listed members who are new and have never withdrawn, and returns how many."""
    links.lock_forums([forum.pk])
    listed = {member_key(forum, member_id): member_id for member_id in member_ids}
    known = set(Member.objects.filter(key__in=listed).values_list("key", flat=True))
    known |= set(Tombstone.objects.filter(key__in=listed).values_list("key", flat=True))
    members = Member.objects.bulk_create(
        Member(forum=forum, external_id=member_id, key=key, policy_version=policy_version, consent_at=UNDATED)
        for key, member_id in listed.items()
        if key not in known
    )
    ConsentChange.objects.bulk_create(
        ConsentChange(member=member, granted=True, policy_version=policy_version, via=Via.FILE)
        for member in members
    )
    AuditEntry.objects.bulk_create(
        audit.entry(Event.CONSENT_GRANTED, actor=actor, member=member, via=Via.FILE) for member in members
    )
    return len(members)


@transaction.atomic
def withdraw(
    *, forum: Forum, member_id: str, via: Via, at: datetime | None = None, actor: User | None = None
) -> Consent:
    """Erases the member and their linked accounts, except for an urgent case, which a clinician gets."""
    key, at = member_key(forum, member_id), no_later_than_now(at)
    locked = links.lock_people(forum, forum_id=forum.pk, external_id=member_id)
    accounts = {(account.forum_id, account.external_id): account for account in locked}
    member = accounts.pop((forum.pk, member_id), None)
    if member and member.consents and member.consent_at > at:
        return Consent.SUPERSEDED
    # The ledger comes first: if the transaction then fails, `replay_ledger` finishes the erasure. It names
    # every account, since a backup's links may not be those of today, and this one last, so that after a
    # crash the links are still there for the request's next try.
    linked = [(account, max(at, account.consent_at)) for account in accounts.values()]
    for account, erased_at in linked:
        ledger.add_erasure(account.key, erased_at)
    if member or not Tombstone.objects.filter(key=key).exists():
        ledger.add_erasure(key, at)
    _apply_withdrawal(key, at, member, via, actor)
    for account, erased_at in linked:
        _apply_withdrawal(account.key, erased_at, account, Via.LINK, actor)
    return Consent.WITHDRAWN


def replay_ledger() -> int:
    """Erases again whoever a restored backup has brought back, and returns how many."""
    erased = 0
    entered = dict(Tombstone.objects.values_list("key", "withdrawn_at"))
    for key, at in ledger.erasures().items():
        if key not in entered or entered[key] < at:
            with transaction.atomic():
                links.replay_unlinking(key, at)
                lessons.replay_withdrawal(key, at)
                accounts = links.lock_people(key=key)
                member = next((m for m in accounts if m.key == key and m.consent_at <= at), None)
                _apply_withdrawal(key, at, member, Via.LEDGER, None)
                erased += member is not None
    return erased


def end_expired_holds() -> None:
    for member_id in Member.objects.filter(held_until__lte=timezone.now()).values_list("pk", flat=True):
        with transaction.atomic():
            for member in lock_members(pk=member_id, held_until__lte=timezone.now()):
                erasure.erase_member(member)
                alerts.raise_alert(Cause.HOLD_EXPIRED, forum=member.forum)


def keep_tombstone(key: str, at: datetime) -> None:
    Tombstone.objects.get_or_create(key=key, defaults={"withdrawn_at": at})
    Tombstone.objects.filter(key=key, withdrawn_at__lt=at).update(withdrawn_at=at)


def _apply_withdrawal(key: str, at: datetime, member: Member | None, via: Via, actor: User | None) -> None:
    keep_tombstone(key, at)
    if member and member.consents:
        audit.record(Event.CONSENT_WITHDRAWN, actor=actor, member=member, via=via)
        ConsentChange.objects.create(member=member, granted=False, via=via, at=at)
        member.consent_at = at
        links.part(member, actor)
        lessons.end_training_consent(member, via)
        erasure.erase_or_hold(member)


def no_later_than_now(at: datetime | None) -> datetime:
    # A grant dated in the future would outrank every withdrawal until then.
    return max(min(at, timezone.now()), UNDATED) if at else timezone.now()
