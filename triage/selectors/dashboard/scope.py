"""Which forums and which stretch of time the figures cover."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from triage.models import Forum, User
from triage.selectors.access import M, own_forums
from triage.selectors.dashboard.tallies import END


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

    @cached_property
    def forums(self) -> list[int]:
        return [forum.pk for forum in own_forums(self.user) if self.forum in (None, forum)]

    @property
    def edges(self) -> list[datetime]:
        return [*self.starts, END]

    @property
    def whole(self) -> list[datetime]:
        """The edges of the period as one step."""
        return [self.starts[0], END]

    def rows(self, rows: QuerySet[M], forum: str = "forum") -> QuerySet[M]:
        return rows.filter(**{f"{forum}__in": self.forums}).order_by()

    def during(self, field: str) -> dict[str, Any]:
        return {f"{field}__gte": self.starts[0]}
