"""Picks posts that opened no case, and hands them to moderators among their other cases."""

from collections.abc import Iterable
from datetime import timedelta
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from triage.actions import concerns, corrections, verdicts
from triage.actions.locks import lock_members
from triage.models import Case, Concern, Score, Site, State, User, Why
from triage.models.blind_reviews import BlindReview, VerdictCount
from triage.models.cases import QUEUE_ORDER
from triage.selectors.access import cases_of, scoped
from triage.selectors.queue import Filters

LAPSES_AFTER = timedelta(days=7)
DISTRESS_SHARE = 0.25
"""Of the turns. Otherwise a routine case out of order would give itself away, and in a busy forum
nobody would ever check the posts that the model takes for plain distress."""
# Unseeded, so that no two workers pick alike and no moderator can learn when a turn comes.
luck = SystemRandom()


def sample(scores: Iterable[Score]) -> None:
    """Picks from scores that have just been saved. Each must have its revision and post at hand."""
    passed = [score for score in scores if score.revision.live and not score.queued]
    chance = Site.get().review_percent / 100 if passed else 0
    picked = [
        BlindReview(
            score=score,
            forum_id=score.revision.post.forum_id,
            chance=chance,
            lot=luck.random(),
            scored_at=score.created_at,
        )
        for score in passed
        if luck.random() < chance
    ]
    BlindReview.objects.bulk_create(picked)
    VerdictCount.objects.bulk_create(_count(review, sampled=1) for review in picked)


def _count(review: BlindReview, **numbers: Any) -> VerdictCount:
    numbers |= {"chance": review.chance, "language": review.score.language, "level": review.score.level}
    return verdicts.count(review.forum_id, review.scored_at, Why.SAMPLED, **numbers)


def take_turn(*, user: User, filters: Filters, free: QuerySet[Case]) -> Case | None:
    """The case to hand out in place of the top free one, if it is blind review's turn."""
    # A post that fitted a filter would be no random one, and one that did not would stand out.
    if filters != Filters(forum=filters.forum) or luck.random() >= Site.get().review_turn_percent / 100:
        return None
    if cases_of(user).filter(state=State.QUEUED, band__lte=2).exists():
        return None
    # One that was passed or left is likelier than most to be hard to read, so it must not drop out.
    if unfinished := free.filter(why=Why.SAMPLED).order_by("pk").first():
        return unfinished

    waiting = _waiting(user, filters.forum)
    if luck.random() < DISTRESS_SHARE and waiting.exists():
        some_time = timezone.now() - luck.random() * LAPSES_AFTER
        routine = free.filter(band=4, deadline=None).order_by(*QUEUE_ORDER)
        if case := routine.filter(waiting_since__gte=some_time).first() or routine.last():
            return case
    while review := waiting.first():
        if case := _open(review, waiting):
            return case
    return None


def _waiting(user: User, forum: int | None) -> QuerySet[BlindReview]:
    """A member's open case is left alone, and their picked post waits until it has closed."""
    busy = Case.objects.open().filter(member=OuterRef("score__member"))
    recent = BlindReview.objects.filter(drawn=False, scored_at__gt=timezone.now() - LAPSES_AFTER)
    waiting = scoped(recent, user).filter(~Exists(busy)).select_related("score__revision").order_by("lot")
    return waiting.filter(forum=forum) if forum else waiting


@transaction.atomic
def _open(review: BlindReview, waiting: QuerySet[BlindReview]) -> Case | None:
    score = review.score
    members = lock_members(pk=score.member_id)
    if not waiting.filter(pk=review.pk).update(drawn=True):
        return None
    case = concerns.add_concern(
        members[0],
        Why.SAMPLED,
        since=score.revision.received_at,
        level=score.level,
        revision=score.revision,
        score=score,
    )
    # It shows the post's true wait like any case, but was never part of the backlog before now.
    case.opened_at = timezone.now()
    case.save(update_fields=["opened_at"])
    corrections.retag(case)
    return case


@transaction.atomic
def lapse_old_reviews() -> None:
    """Counts as not completed what nobody drew in time, or what left the queue with no level given."""
    undecided = Concern.objects.filter(score=OuterRef("score"), settled_by=None)
    old = BlindReview.objects.filter(reviewed=False, scored_at__lte=timezone.now() - LAPSES_AFTER)
    free = old.filter(~Exists(undecided)).select_for_update(skip_locked=True, of=["self"])
    lapsed = list(free.select_related("score"))
    VerdictCount.objects.bulk_create(_count(review, lapsed=1) for review in lapsed)
    BlindReview.objects.filter(pk__in=[review.pk for review in lapsed]).delete()
