"""The work that is waiting, now and at the end of each step of the period."""

from itertools import accumulate
from typing import Any

from django.db.models import Count, Min, Q, QuerySet

from triage.models import Case, Concern, State
from triage.models.cases import BANDS
from triage.selectors.dashboard.scope import Scope


def now(scope: Scope) -> dict[str, Any]:
    queued = Q(state=State.QUEUED)
    return scope.rows(Case.objects.open()).aggregate(
        queued=Count("pk", filter=queued),
        severe=Count("pk", filter=queued & Q(band=1)),
        overdue=Count("pk", filter=queued & Q(deadline__lte=scope.now)),
        escalated=Count("pk", filter=Q(state=State.ESCALATED)),
        watched=Count("pk", filter=Q(state=State.WATCHED)),
        oldest=Min("waiting_since", filter=queued),
    )


def over_time(scope: Scope) -> dict[str, list[int]]:
    concerns = scope.rows(Concern.objects.all(), "case__forum")
    pressing = concerns.filter(why__in=[why for why, band in BANDS.items() if band <= 2])
    return {
        "Unread and urgent": _outstanding(scope, pressing, "since", "read_at"),
        "Unread posts": _outstanding(scope, concerns, "since", "read_at"),
        "Open cases": _outstanding(scope, scope.rows(Case.objects.all()), "opened_at", "closed_at"),
    }


def _outstanding(scope: Scope, rows: QuerySet[Any], start: str, end: str) -> list[int]:
    overlapping = rows.filter(Q(**scope.during(end)) | Q(**{end: None}))
    spans = overlapping.values_list(scope.step_of(start), scope.step_of(end)).annotate(Count("pk"))
    changes = [0] * (len(scope.starts) + 1)
    for first, last, count in spans:
        changes[first] += count
        if last is not None:
            changes[last] -= count
    return list(accumulate(changes))[1:]
