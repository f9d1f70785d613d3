"""How long people took to read and to acknowledge. Waits that are still running count too."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from math import ceil, inf
from typing import NamedTuple

from django.db.models import Min

from triage.models import Concern, Escalation, Level, Site, Why
from triage.models.tallies import QUARTER_HOUR, SPANS, Measure
from triage.selectors.dashboard import tallies
from triage.selectors.dashboard.scope import Scope

_READ_GROUPS = {
    "Severe": [Why.SEVERE],
    "Moderate": [Why.MODERATE],
    "Someone else at risk": [Why.OTHER_AT_RISK],
    "Not scored": [Why.NOT_SCORED],
    "Low": [Why.LOW],
    "Second look": [Why.REVIEW, Why.WATCH_ENDED, Why.RETURNED],
    "Distress alone": [Why.DISTRESS, Why.CLEAR],
}
_ESCALATION_GROUPS = {label: [level] for level, label in reversed(Level.choices)} | {"Not scored": [""]}
_BIN_SHARE = 1 / 20
"""Waits that differ by less than this share are taken together, at their mean."""


class _Alike(NamedTuple):
    """Waits of one kind and nearly one length."""

    seconds: float
    many: int
    kind: str
    done: bool = False
    waiting: bool = False
    on_target: bool = False
    missed: bool = False


@dataclass(frozen=True)
class Percentile:
    length: timedelta
    at_least: bool
    """A wait that has not ended can still raise it."""

    def __str__(self) -> str:
        minutes, seconds = divmod(max(int(self.length.total_seconds()), 0), 60)
        hours, minutes = divmod(minutes, 60)
        if hours:
            length = f"{hours:,} h {minutes} min"
        else:
            length = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        return f"{length} or more" if self.at_least else length


@dataclass(frozen=True)
class Waits:
    label: str
    count: int
    on_target: int
    missed: int
    waiting: int
    median: Percentile
    ninetieth: Percentile

    @property
    def percent_on_target(self) -> int | None:
        """Rounded down, so that 100 means that none was missed."""
        judged = self.on_target + self.missed
        return 100 * self.on_target // judged if judged else None


def to_first_read(scope: Scope) -> list[Waits]:
    return _summed_up([*_read(scope), *_unread(scope)], _READ_GROUPS)


def _read(scope: Scope) -> Iterator[_Alike]:
    for _, key, many, total in tallies.sums(Measure.READ, scope.forums, scope.whole):
        why, has_target, late, _ = key.split(" ")
        on_target = has_target == "t" and late == "f"
        yield _Alike(total / many / 1000, many, why, done=True, on_target=on_target, missed=late == "t")


def _unread(scope: Scope) -> Iterator[_Alike]:
    """Those that are too recent to bin, or may still be read in time, come from their own rows."""
    unread, now = Concern.objects.filter(read_at=None), scope.now.timestamp()
    in_time_since = unread.filter(deadline__gte=scope.now).aggregate(first=Min("since"))["first"] or scope.now
    too_recent = scope.now - timedelta(seconds=QUARTER_HOUR / _BIN_SHARE)
    cut = max(tallies.rounded_down(min(in_time_since, too_recent)), scope.starts[0])

    recent = scope.rows(unread.filter(since__gte=cut), "case__forum")
    for why, since, deadline in recent.values_list("why", "since", "deadline"):
        missed = deadline is not None and deadline < scope.now
        yield _Alike(now - since.timestamp(), 1, why, waiting=True, missed=missed)
    for _, key, many, total in tallies.sums(Measure.UNREAD, scope.forums, _bins_by_age(scope, cut)):
        why, has_target = key.split(" ")
        yield _Alike(now - total / many / 1000, many, why, waiting=True, missed=has_target == "t")


def _bins_by_age(scope: Scope, end: datetime) -> list[datetime]:
    """Edges from the period's start to `end`. Bins widen with age, and start where a wide tally does."""
    edges = [end]
    while edges[-1] > scope.starts[0]:
        widest = (scope.now - edges[-1]).total_seconds() * _BIN_SHARE
        span = max((span for span in SPANS if span * QUARTER_HOUR <= widest), default=1)
        back = timedelta(seconds=widest - (span - 1) * QUARTER_HOUR)
        edges.append(max(tallies.rounded_down(edges[-1] - back, span), scope.starts[0]))
    return edges[::-1]


def to_acknowledgement(scope: Scope) -> list[Waits]:
    """An escalation that was taken back in time is left out. One taken back late was missed."""
    site, found = Site.get(), []
    for _, key, many, total in tallies.sums(Measure.ESCALATIONS, scope.forums, scope.whole):
        level, acknowledged, minutes, _ = key.split(" ")
        done, late = acknowledged == "t", int(minutes) > site.acknowledge_minutes
        if done or late:
            found.append(_Alike(total / many / 1000, many, level, done=done, on_target=not late, missed=late))
    unanswered = Escalation.objects.filter(acknowledged_at=None, ended_at=None, **scope.during("at"))
    for level, at in scope.rows(unanswered, "case__forum").values_list("level", "at"):
        length = scope.now - at
        late = length > site.time_to_acknowledge
        found.append(_Alike(length.total_seconds(), 1, level, waiting=True, missed=late))
    return _summed_up(found, _ESCALATION_GROUPS)


def _summed_up(found: Iterable[_Alike], groups: Mapping[str, Sequence[str]]) -> list[Waits]:
    labels = {kind: label for label, kinds in groups.items() for kind in kinds}
    by_label = defaultdict(list)
    for alike in sorted(found):
        by_label[labels.get(alike.kind)].append(alike)
    return [_waits(label, by_label[label]) for label in groups if label in by_label]


def _waits(label: str, found: list[_Alike]) -> Waits:
    count = sum(alike.many for alike in found)
    judged = [alike for alike in found if alike.done or alike.missed] or found
    done = [alike for alike in found if alike.done]

    def percentile(percent: int) -> Percentile:
        # A wait that is still within its target counts only where it lengthens a figure. Otherwise a burst
        # of new posts, each a few seconds old, would make a slow team look quick.
        seconds = max(_nearest_rank(found, percent), _nearest_rank(judged, percent))
        return Percentile(timedelta(seconds=seconds), _nearest_rank(done, percent, of=count) > seconds)

    return Waits(
        label,
        count,
        on_target=sum(alike.many for alike in found if alike.on_target),
        missed=sum(alike.many for alike in found if alike.missed),
        waiting=sum(alike.many for alike in found if alike.waiting),
        median=percentile(50),
        ninetieth=percentile(90),
    )


def _nearest_rank(shortest_first: list[_Alike], percent: int, of: int = 0) -> float:
    """With `of`, there are that many waits in all, and the others never end."""
    ranks = list(accumulate([alike.many for alike in shortest_first]))
    place = bisect_left(ranks, ceil((of or ranks[-1]) * percent / 100))
    return shortest_first[place].seconds if place < len(ranks) else inf
