"""How long people took to read and to acknowledge. Waits that are still running count too."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db.models import Aggregate, Case, Count, DurationField, F, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from triage.models import Concern, Escalation, Level, Site, Why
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
_NEVER = timedelta(days=1_000_000)


class _MedianAnd90th(Aggregate):
    function = "percentile_disc"
    template = "%(function)s(ARRAY[0.5, 0.9]) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = ArrayField(DurationField())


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
    concerns = scope.rows(Concern.objects.filter(**scope.during("since")), "case__forum")
    timed = concerns.alias(
        start=F("since"), due=F("deadline"), done=F("read_at"), end=Coalesce("read_at", Value(scope.now))
    )
    return _summed_up(timed, "why", _READ_GROUPS, waiting=Q(read_at=None))


def to_acknowledgement(scope: Scope) -> list[Waits]:
    """An escalation that was taken back in time is left out. One taken back late was missed."""
    escalations = scope.rows(Escalation.objects.filter(**scope.during("at")), "case__forum")
    timed = escalations.alias(
        start=F("at"),
        due=F("at") + Site.get().time_to_acknowledge,
        done=F("acknowledged_at"),
        end=Coalesce("acknowledged_at", "ended_at", Value(scope.now)),
    ).exclude(acknowledged_at=None, ended_at__lte=F("due"))
    return _summed_up(timed, "level", _ESCALATION_GROUPS, waiting=Q(acknowledged_at=None, ended_at=None))


def _summed_up(timed: QuerySet[Any], field: str, groups: dict[str, Any], waiting: Q) -> list[Waits]:
    group = Case(*(When(**{f"{field}__in": values}, then=Value(label)) for label, values in groups.items()))
    done, late, so_far = Q(done__isnull=False), Q(end__gt=F("due")), F("end") - F("start")
    rows = timed.values(group=group).annotate(
        count=Count("pk"),
        on_target=Count("pk", filter=done & Q(end__lte=F("due"))),
        missed=Count("pk", filter=late),
        waiting=Count("pk", filter=waiting),
        of_all=_MedianAnd90th(so_far),
        of_judged=_MedianAnd90th(so_far, filter=done | late),
        at_worst=_MedianAnd90th(Case(When(done, then=so_far), default=Value(_NEVER))),
    )
    found = {row["group"]: row for row in rows}
    return [_waits(found[label]) for label in groups if label in found]


def _waits(row: dict[str, Any]) -> Waits:
    # A wait that is still within its target counts only where it lengthens a figure. Otherwise a burst of
    # new posts, each a few seconds old, would make a slow team look quick.
    lengths = map(max, row["of_all"], row["of_judged"] or row["of_all"])
    median, ninetieth = (Percentile(x, worst > x) for x, worst in zip(lengths, row["at_worst"], strict=True))
    return Waits(
        row["group"], row["count"], row["on_target"], row["missed"], row["waiting"], median, ninetieth
    )
