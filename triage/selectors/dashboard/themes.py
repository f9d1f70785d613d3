"""When members write, and what about. A post counts once, however often it was edited or scored."""

from collections import defaultdict

from django.db.models import Count, Exists, F, Func, OuterRef, Q, TextField
from django.db.models.functions import ExtractHour

from triage.models import Post, Score
from triage.models.posts import URGENT_LEVELS
from triage.selectors.dashboard.scope import Scope

_WRITTEN = "revision__post__created_at"


class _Each(Func):
    function = "unnest"
    set_returning = True
    output_field = TextField()


class _EachCategory(_Each):
    template = "jsonb_array_elements(%(expressions)s) ->> 'category'"


def by_hour(scope: Scope) -> dict[str, list[int]]:
    """Posts by the hour of the viewer's day in which they were written."""
    posts = scope.rows(Post.objects.filter(**scope.during("created_at")))
    urgent = Exists(Score.objects.filter(revision__post=OuterRef("pk"), level__in=URGENT_LEVELS))
    every, urgent_only = (
        dict(rows.values_list(ExtractHour("created_at")).annotate(Count("pk")))
        for rows in (posts, posts.filter(urgent))
    )
    return {
        "Moderate or severe": [urgent_only.get(hour, 0) for hour in range(24)],
        "Other posts": [every.get(hour, 0) - urgent_only.get(hour, 0) for hour in range(24)],
    }


def stressors(scope: Scope) -> dict[str, list[int]]:
    return _posts_with(scope, _EachCategory("stressors"), ~Q(stressors=[]))


def topics(scope: Scope) -> dict[str, list[int]]:
    return _posts_with(scope, _Each(F("topics")), ~Q(topics=[]))


def _posts_with(scope: Scope, theme: Func, has_any: Q) -> dict[str, list[int]]:
    """Each theme's posts in each step, commonest theme first."""
    scores = scope.rows(Score.objects.filter(has_any, **scope.during(_WRITTEN)), "revision__post__forum")
    counts = scores.values_list(theme, scope.step_of(_WRITTEN)).annotate(
        posts=Count("revision__post", distinct=True)
    )
    series: dict[str, list[int]] = defaultdict(lambda: [0] * len(scope.starts))
    for name, step, posts in counts:
        series[name][step - 1] = posts
    return dict(sorted(series.items(), key=lambda item: (-sum(item[1]), item[0])))
