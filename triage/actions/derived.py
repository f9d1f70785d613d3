"""Tells the history worker what has changed, and drops at once what an erasure has made untrue."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, date, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from classifiers import contract
from triage import jobs
from triage.models import Member, Revision
from triage.models.histories import DayTotal, Digest, Digested, Due, Signal
from triage.periods import day_of, start_of


def digest_again(revisions: Iterable[Revision]) -> None:
    """For revisions that have just been read or changed."""
    Due.objects.bulk_create(
        Due(member_id=r.post.member_id, post=r.post_id, pressing=r.live) for r in revisions
    )


def go_over(member_ids: Iterable[int], *, pressing: bool = False) -> None:
    Due.objects.bulk_create(Due(member_id=pk, pressing=pressing) for pk in member_ids)


def forget(member: Member) -> None:
    """Drops all that was worked out from the member's posts. The caller holds their lock, here and below."""
    for table in (Digest, DayTotal, Digested):
        table.objects.filter(member=member).delete()
    drop_signals(Signal.objects.filter(accounts__contains=[member.pk]))


def forget_posts(member: Member, post_ids: Collection[int]) -> None:
    digests = Digest.objects.filter(post__in=post_ids)
    days = {day_of(at) for at in digests.values_list("written_at", flat=True)}
    digests.delete()
    total_again(member, days)
    drop_signals(Signal.objects.filter(accounts__contains=[member.pk]))
    go_over([member.pk])


def forget_shared(member: Member) -> None:
    """Drops what was worked out from this account together with others."""
    drop_signals(Signal.objects.filter(accounts__contains=[member.pk], accounts__len__gt=1))


def drop_signals(signals: QuerySet[Signal]) -> None:
    # Linked accounts share these rows and not a lock, so the rows are taken in one order.
    ids = list(signals.order_by("pk").select_for_update().values_list("pk", flat=True))
    Signal.objects.filter(pk__in=ids).delete()


def add_to_totals(member: Member, digests: Iterable[Digest]) -> None:
    added = defaultdict(list)
    for digest in digests:
        if digest.sums is not None:
            added[day_of(digest.written_at)].append(digest.sums)
    for day, sums in DayTotal.objects.filter(member=member, day__in=added).values_list("day", "sums"):
        added[day].append(sums)
    totals = [DayTotal(member=member, day=day, sums=merged(sums).as_json()) for day, sums in added.items()]
    DayTotal.objects.bulk_create(
        totals, update_conflicts=True, unique_fields=["member", "day"], update_fields=["sums"]
    )


def total_again(member: Member, days: Collection[date]) -> None:
    """Taking a digest away again would leave a trace of it in the rounding."""
    DayTotal.objects.filter(member=member, day__in=days).delete()
    if days:
        span = start_of(min(days)), start_of(max(days) + timedelta(days=1))
        digests = Digest.objects.filter(member=member, written_at__range=span)
        with timezone.override(UTC):
            add_to_totals(member, digests.filter(written_at__date__in=days).only("written_at", "sums"))


def merged(sums: Iterable[list[object]]) -> contract.Digest:
    return contract.Digest.merge(map(contract.Digest.from_json, sums))


def hurry(accounts: Collection[Member]) -> None:
    """Someone is waiting for these members' page."""
    pressed = set(Due.objects.filter(member__in=accounts, pressing=True).values_list("member", flat=True))
    go_over({account.pk for account in accounts} - pressed, pressing=True)
    jobs.wake(jobs.HISTORIES)
