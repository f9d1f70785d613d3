"""Works out the history signal, once for each set of a person's accounts that some reader may see."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date, timedelta
from itertools import combinations
from typing import Any

from django.db import transaction
from django.utils import timezone

from classifiers import contract
from triage.actions import derived
from triage.actions.locks import lock_members
from triage.models import Member
from triage.models.histories import DayTotal, Digested, Due, Signal
from triage.periods import day_of, start_of
from triage.selectors import posts
from triage.selectors.links import linked_to

log = logging.getLogger(__name__)

WINDOWS = (30, 183)


def update(member: Member, model: contract.MemberModel) -> None:
    accounts = sorted([member, *linked_to(member)], key=lambda account: account.pk)
    # An erasure or a change of links leaves such a row, so a new one means that this work is out of date.
    notices = Due.objects.filter(member__in=accounts, post=None)
    known = list(notices.values_list("pk", flat=True))
    digested = Digested.objects.filter(member__in=accounts, model=model.name)
    ready = set(digested.values_list("member", flat=True))
    made = [
        _signal(seen, model)
        for seen in _seen_together(accounts)
        if member in seen and ready.issuperset(account.pk for account in seen)
    ]
    with transaction.atomic():
        locked = lock_members(pk__in=[account.pk for account in accounts], held_until=None)
        same_accounts = set(locked) == set(accounts) == {member, *linked_to(member)}
        if same_accounts and not notices.exclude(pk__in=known).exists():
            derived.drop_signals(Signal.objects.filter(accounts__contains=[member.pk]))
            Signal.objects.bulk_create(made)
            Due.objects.filter(pk__in=known, member=member).delete()


def _seen_together(accounts: Sequence[Member]) -> Iterator[list[Member]]:
    forums = {account.forum_id for account in accounts}
    for size in range(1, len(forums) + 1):
        for chosen in combinations(forums, size):
            yield [account for account in accounts if account.forum_id in chosen]


def _signal(accounts: Sequence[Member], model: contract.MemberModel) -> Signal:
    today = day_of(timezone.now())
    totals = DayTotal.objects.filter(member__in=accounts, day__gt=today - timedelta(max(WINDOWS)))
    by_day = list(totals.values_list("day", "sums"))
    windows, leaving = [], []
    for days in WINDOWS:
        first = today - timedelta(days - 1)
        digest = derived.merged(sums for day, sums in by_day if day >= first)
        windows.append({"days": days, "posts": digest.posts, **_reading(accounts, first, digest, model)})
        leaving += [day + timedelta(days) for day, _ in by_day if day >= first]
    return Signal(
        member=accounts[0],
        accounts=[account.pk for account in accounts],
        model=model.name,
        windows=windows,
        ages_at=start_of(min(leaving)) if leaving else None,
    )


def _reading(
    accounts: Sequence[Member], first: date, digest: contract.Digest, model: contract.MemberModel
) -> dict[str, Any]:
    if digest.posts < contract.FEWEST_POSTS:
        return {}
    latest = posts.readable_posts(*accounts).filter(created_at__gte=start_of(first))[: model.reads]
    whole = [each.current.for_model(each.images) for each in posts.shown(latest) if each.current.score]
    try:
        return asdict(model.signal(digest, contract.History("", tuple(whole[::-1])) if model.reads else None))
    except Exception:
        log.exception("The member model failed on member %s.", accounts[0].pk)
        return {}
