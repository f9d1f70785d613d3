"""The work that is waiting, now and at the end of each step of the period."""

from itertools import accumulate
from typing import Any

from django.db.models import Min, OuterRef, Subquery

from triage.models import Case, Forum, State, Why
from triage.models.cases import BANDS
from triage.models.tallies import Measure
from triage.selectors.dashboard import tallies
from triage.selectors.dashboard.scope import Scope

_LINES: dict[str, list[str]] = {
    "Unread and urgent": [why for why, band in BANDS.items() if band <= 2],
    "Unread posts": list(Why),
    "Open cases": ["case"],
}


def now(scope: Scope) -> dict[str, Any]:
    quarter, queued = tallies.rounded_down(scope.now), Case.objects.queued()
    counts = dict.fromkeys([State.QUEUED.value, State.ESCALATED.value, State.WATCHED.value, "severe"], 0)
    # Naming the bands lets the queue's index find the deadlines.
    just_overdue = queued.filter(band__in=set(BANDS.values()), deadline__range=(quarter, scope.now))
    counts["overdue"] = scope.rows(just_overdue).count()
    by_deadline = tallies.sums(Measure.OPEN_CASES, scope.forums, [tallies.BEGINNING, quarter, tallies.END])
    for step, key, many, _ in by_deadline:
        state, band, has_deadline = key.split(" ")
        counts[state] += many
        if state == State.QUEUED:
            counts["severe"] += many if band == "1" else 0
            counts["overdue"] += many if has_deadline == "t" and step == 0 else 0
    waiting = queued.filter(forum=OuterRef("pk")).exclude(why=Why.SAMPLED)
    longest = waiting.order_by("waiting_since").values("waiting_since")[:1]
    return counts | scope.rows(Forum.objects.all(), "pk").aggregate(oldest=Min(Subquery(longest)))


def over_time(scope: Scope) -> dict[str, list[int]]:
    changes = tallies.series(Measure.BACKLOG, scope.forums, [tallies.BEGINNING, *scope.edges])
    lines = {}
    for name, keys in _LINES.items():
        steps = zip([0] * len(scope.edges), *(changes[key] for key in keys if key in changes), strict=True)
        lines[name] = list(accumulate(sum(step) for step in steps))[1:]
    return lines
