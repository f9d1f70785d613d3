"""Whether a forum has been silent for longer than is usual for it."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from django.db.models import F, Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from triage import jobs
from triage.models import Forum, Pulse
from triage.models.connections import Arrival, Discourse, Errand, Hush, Kind

SLOT = timedelta(minutes=10)
DAY = timedelta(days=1)
REMEMBERED = timedelta(days=90)
MISSED_SLOTS = 12
FEWEST_DAYS = 7
FEWEST_WEEKS = 5
LONG_WEEKEND = 3 * DAY
QUIETEST_SLOTS = 8
ONE_OUTAGE_IN = 25
"""One earlier day in this many is overlooked, as it may have been an outage itself."""
UNANSWERED = timedelta(minutes=15)
MEMBER_CHECK_FAILURES = 15


def is_unusual(slots: Sequence[datetime], now: datetime) -> bool:
    """Sets the present silence against the same hours of earlier days, so nights and weekends are expected.

    `slots` are the starts of the slots that had a post, in order.
    """
    if len(slots) < MISSED_SLOTS or (silence := now - slots[-1] - SLOT) < MISSED_SLOTS * SLOT:
        return False
    last = slots[-1]
    busy = {
        days: bisect_right(slots, last + silence - days * DAY) - bisect_right(slots, last - days * DAY)
        for days in range(silence.days + 1, (last - slots[0]).days + 1)
    }
    if len(busy) < FEWEST_DAYS:
        return silence > max(LONG_WEEKEND, 3 * max(b - a for a, b in pairwise(slots)))
    daily, weekly = sorted(busy.values()), [count for days, count in busy.items() if days % 7 == 0]
    busy_every_day = median(daily) >= MISSED_SLOTS and daily[len(daily) // ONE_OUTAGE_IN] >= QUIETEST_SLOTS
    return busy_every_day or (len(weekly) >= FEWEST_WEEKS and min(weekly) >= MISSED_SLOTS)


def last_arrival(forum: Forum) -> datetime | None:
    return forum.arrivals.aggregate(last=Max("slot"))["last"]


def silent_forums() -> set[int]:
    now = timezone.now()
    latest = Arrival.objects.values("forum").annotate(last=Max("slot"))
    quiet = set(latest.filter(last__lt=now - MISSED_SLOTS * SLOT).values_list("forum", "last"))
    quiet -= set(Hush.objects.values_list("forum", "after"))
    slots = Arrival.objects.order_by("slot").values_list("slot", flat=True)
    return {forum for forum, _ in quiet if is_unusual(list(slots.filter(forum=forum)), now)}


def unanswering_forums() -> set[int]:
    """Discourse sites that cannot be polled, or that leave consent unchecked. This needs no history."""
    limit = timezone.now() - UNANSWERED
    # After a restart the connector has time to catch up before anyone is paged.
    if not Pulse.objects.filter(job=jobs.FEEDS.name, steady_since__lte=limit).exists():
        return set()
    sites = Discourse.objects.alias(heard=Coalesce(F("polled_at"), F("connected_at")))
    about_consent = Q(kind__in=[Kind.MEMBER, Kind.JOINS], failures__gte=MEMBER_CHECK_FAILURES)
    return {
        *sites.filter(heard__lte=limit).values_list("pk", flat=True),
        *Errand.objects.filter(about_consent).values_list("discourse", flat=True),
    }
