"""When members write, and what about. A post counts once, however often it was edited or scored."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from django.utils import timezone

from triage.models.tallies import QUARTER_HOUR, Measure
from triage.selectors.dashboard import tallies
from triage.selectors.dashboard.scope import Scope


def by_hour(scope: Scope) -> dict[str, list[int]]:
    """Posts by the hour of the viewer's day in which they were written."""
    offsets = _clock_settings(scope)
    seconds_ahead = list(offsets.values())

    def count(measure: Measure) -> list[int]:
        hours = [0] * 24
        for step, quarter_of_day, many, _ in tallies.sums(measure, scope.forums, [*offsets, tallies.END]):
            hours[(int(quarter_of_day) * QUARTER_HOUR + seconds_ahead[step]) // 3600 % 24] += many
        return hours

    every, urgent = count(Measure.POSTS), count(Measure.URGENT_POSTS)
    return {"Moderate or severe": urgent, "Other posts": [a - b for a, b in zip(every, urgent, strict=True)]}


def _clock_settings(scope: Scope) -> dict[datetime, int]:
    """How far the viewer's clock is ahead of UTC from the period's start, and from each change in it."""
    zone = timezone.get_current_timezone()

    def ahead(moment: datetime) -> int:
        return int((moment.astimezone(zone).utcoffset() or timedelta()).total_seconds())

    moments = [moment.astimezone(UTC) for moment in (*scope.starts, scope.now)]
    settings = {moments[0]: ahead(moments[0])}
    for moment, end in pairwise(moments):
        if (after := ahead(end)) != ahead(moment):
            while ahead(moment) != after:
                moment += timedelta(seconds=QUARTER_HOUR)
            settings[moment] = after
    return settings


def stressors(scope: Scope) -> dict[str, list[int]]:
    return _posts_with(scope, Measure.STRESSORS)


def topics(scope: Scope) -> dict[str, list[int]]:
    return _posts_with(scope, Measure.TOPICS)


def _posts_with(scope: Scope, themes: Measure) -> dict[str, list[int]]:
    """Each theme's posts in each step, commonest theme first."""
    series = tallies.series(themes, scope.forums, scope.edges)
    return dict(sorted(series.items(), key=lambda item: (-sum(item[1]), item[0])))
