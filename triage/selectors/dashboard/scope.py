"""Which forums and which stretch of time the figures cover."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any, NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db.models import DateTimeField, F, Func, IntegerField, QuerySet, Value
from django.utils import timezone

from triage.models import Forum, User
from triage.selectors.access import M, scoped


class Period(NamedTuple):
    label: str
    step: timedelta
    steps: int
    unit: str


PERIODS = {
    "day": Period("Last 24 hours", timedelta(hours=1), 24, "Hour from"),
    "week": Period("Last 7 days", timedelta(days=1), 7, "Day"),
    "month": Period("Last 30 days", timedelta(days=1), 30, "Day"),
    "quarter": Period("Last 13 weeks", timedelta(weeks=1), 13, "Week from"),
    "year": Period("Last 52 weeks", timedelta(weeks=1), 52, "Week from"),
}


@dataclass(frozen=True)
class Scope:
    user: User
    forum: Forum | None
    period: Period
    now: datetime
    starts: list[datetime]
    """When each step of the period starts. The last runs up to now."""

    @classmethod
    def of(cls, user: User, period: Period, forum: Forum | None = None) -> "Scope":
        """Days follow the viewer's clock, so one of them can have 23 or 25 hours."""
        now = timezone.localtime()
        if period.step < timedelta(days=1):
            last = now.replace(minute=0, second=0, microsecond=0).astimezone(UTC)
        else:
            last = datetime.combine(now.date() + timedelta(days=1), time.min, now.tzinfo) - period.step
        starts = [last - period.step * back for back in reversed(range(period.steps))]
        return cls(user, forum, period, now, starts)

    def rows(self, rows: QuerySet[M], forum: str = "forum") -> QuerySet[M]:
        rows = scoped(rows, self.user, forum).order_by()
        return rows.filter(**{forum: self.forum}) if self.forum else rows

    def during(self, field: str) -> dict[str, Any]:
        return {f"{field}__gte": self.starts[0]}

    def step_of(self, field: str) -> Func:
        """The step that a time falls in, from 1. It is 0 before the period."""
        starts = Value(self.starts, ArrayField(DateTimeField()))
        return Func(F(field), starts, function="width_bucket", output_field=IntegerField())
