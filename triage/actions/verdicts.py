"""Keeps the counts from which the miss rate is estimated in step with the team's decisions."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import Sum

from triage.models import Case, Why
from triage.models.blind_reviews import BlindReview, VerdictCount
from triage.models.posts import URGENT_LEVELS
from triage.selectors import judgements
from triage.selectors.judgements import Judgement

_KEY = ("forum_id", "day", "language", "level", "why", "chance")
_COUNTS = ("sampled", "lapsed", "judged", "urgent", "false_alarms", "unsupported")
_ALARMS = (Why.SEVERE, Why.MODERATE)
_COUNTED = (*_ALARMS, Why.OTHER_AT_RISK, Why.LOW, Why.DISTRESS, Why.SAMPLED)


def count(forum_id: int, at: datetime, why: str, *, chance: float = 1, **fields: Any) -> VerdictCount:
    """A row, not yet saved."""
    return VerdictCount(forum_id=forum_id, day=at.astimezone(UTC).date(), why=why, chance=chance, **fields)


@contextmanager
def recounting(*cases: Case) -> Iterator[None]:
    """Wraps a decision or its undoing. It must end before anything of the member's is erased."""
    before = _counted(cases)
    yield
    after = _counted(cases)
    if before != after:
        VerdictCount.objects.bulk_create([*_rows(before, -1), *_rows(after, 1)])
        for posts, reviewed in ((before, False), (after, True)):
            sampled = [post.score_id for post in posts if post.why == Why.SAMPLED]
            BlindReview.objects.filter(score__in=sampled).update(reviewed=reviewed)


def _counted(cases: tuple[Case, ...]) -> list[Judgement]:
    found = judgements.of_cases([case.pk for case in cases])
    return [post for post in found if post.why in _COUNTED and post.chance]


def _rows(posts: list[Judgement], sign: int) -> Iterator[VerdictCount]:
    # A case that was rushed for nothing is one false alarm, however many posts it held.
    accounted_for = {post.decision_id for post in posts if post.level in URGENT_LEVELS}
    for post in posts:
        if post.scored_at:
            false_alarm = post.why in _ALARMS and post.decision_id not in accounted_for
            if false_alarm:
                accounted_for.add(post.decision_id)
            yield count(
                post.forum_id,
                post.scored_at,
                post.why,
                chance=post.chance,
                language=post.language,
                level=post.model_level,
                judged=sign,
                urgent=sign * (post.level in URGENT_LEVELS),
                false_alarms=sign * false_alarm,
            )


def merge_counts() -> None:
    """Leaves one row for each kind and day, so that the table grows with time and not with posts."""
    for day in VerdictCount.objects.filter(merged=False).values_list("day", flat=True).distinct():
        with transaction.atomic():
            # Rows that arrive meanwhile are neither summed nor deleted.
            ids = list(VerdictCount.objects.filter(day=day).select_for_update().values_list("pk", flat=True))
            rows = VerdictCount.objects.filter(pk__in=ids)
            sums = list(rows.values_list(*_KEY).annotate(*(Sum(name) for name in _COUNTS)))
            rows.delete()
            VerdictCount.objects.bulk_create(
                VerdictCount(merged=True, **dict(zip(_KEY + _COUNTS, row, strict=True))) for row in sums
            )
