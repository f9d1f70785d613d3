"""A forum's daily mix of posts, and the warnings that it has changed."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import QuerySet, Sum
from django.utils import timezone

from triage.estimates.drift import DAYS
from triage.models import Forum, Level, User
from triage.models.blind_reviews import Drifting, DriftWarning, VerdictCount
from triage.models.posts import URGENT_LEVELS
from triage.periods import utc_midnight
from triage.selectors.access import scoped
from triage.selectors.dashboard import tallies


def daily_mix(forum: Forum) -> tuple[list[int], dict[str, list[int]]]:
    """Live posts on each of the last whole days, and how many were of each measure and each language."""
    today = utc_midnight(timezone.now())
    edges = [today - timedelta(days=back) for back in range(DAYS, -1, -1)]
    posts = [0] * DAYS
    mix: dict[str, list[int]] = defaultdict(lambda: [0] * DAYS)
    for kind, counts in tallies.scores([forum.pk], edges).items():
        applies = {
            Drifting.URGENT.value: kind.level in URGENT_LEVELS,
            Drifting.FLAGGED.value: kind.level != Level.NONE,
            Drifting.QUEUED.value: kind.queued,
            kind.language: bool(kind.language),
        }
        if kind.live:
            for series in (posts, *(mix[measure] for measure in applies if applies[measure])):
                series[:] = map(sum, zip(series, counts, strict=True))
    rows = VerdictCount.objects.filter(forum=forum, day__gte=edges[0].date(), day__lt=today.date())
    for day, count in rows.filter(unsupported__gt=0).values_list("day").annotate(Sum("unsupported")):
        for series in (posts, mix[Drifting.UNSUPPORTED.value]):
            series[(day - edges[0].date()).days] += count
    return posts, dict(mix)


def warnings_for(user: User) -> QuerySet[DriftWarning]:
    return scoped(DriftWarning.objects.select_related("forum"), user)


def has_new_warning(user: User) -> bool:
    return warnings_for(user).filter(noted_at=None).exists()
