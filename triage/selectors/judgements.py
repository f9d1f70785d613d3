"""What level the team gave each post, worked out from their decisions on cases.

A decision speaks of a case, whose level is that of its most urgent post. So it caps every post that was a
reason for the case, and fixes the level of one only if no other could have been meant.

Only standing decisions from the queue count. A reopened one says nothing, and nor does a pass with no
correction. A clinician's assessment speaks of the person after contact, not of the words, and is left out.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from django.db.models import OuterRef, Q, QuerySet, Subquery

from triage.models import Case, Concern, Decision, Level, Outcome, Revision, Score, Why
from triage.models.blind_reviews import BlindReview
from triage.models.posts import URGENT_LEVELS
from triage.models.reviews import Finding, Review
from triage.selectors.corrections import Stressors, corrected_stressors

_CASES_AT_ONCE = 500
_STANDING = Q(reopened_at=None) & (
    Q(outcome__in=[Outcome.NO_ACTION, Outcome.RESPONDED, Outcome.WATCH, Outcome.ESCALATE])
    | ~Q(corrected_level="")
)
_rank = Level.values.index


@dataclass(frozen=True, slots=True)
class Judgement:
    revision_id: int
    member_id: int
    forum_id: int
    live: bool
    stressors: Stressors | None
    """As staff left them, or None if nobody has corrected them."""
    score_id: int | None = None
    """The score that was on screen."""
    scored_at: datetime | None = None
    language: str = ""
    model_level: str = ""
    why: str = ""
    """Why it was queued. Empty for a post that was only shown beside the others."""
    chance: float = 1
    """That a post like it is put before a person. 0 if that is not known."""
    decision_id: int = 0
    level: str = ""
    certain: bool = False
    """The team clearly meant this level for this post. Otherwise it is the likeliest reading."""

    @property
    def corrected(self) -> bool:
        return self.level != self.model_level

    @property
    def weight(self) -> float:
        """How many posts it stands for."""
        return 1 / self.chance if self.chance else 0


def judgements(cases: QuerySet[Case]) -> Iterator[Judgement]:
    """One for each judged wording of these cases that still has its words. Newest case first, and lazy."""
    ids = cases.order_by("-pk").values_list("pk", flat=True).iterator()
    seen: set[int] = set()
    while some := list(islice(ids, _CASES_AT_ONCE)):
        for judgement in of_cases(some):
            if judgement.revision_id not in seen:
                seen.add(judgement.revision_id)
                yield judgement


def of_cases(case_ids: list[int]) -> list[Judgement]:
    finding = Review.objects.filter(decision=OuterRef("pk")).order_by("-pk").values("finding")[:1]
    standing = Decision.objects.filter(_STANDING, case__in=case_ids).defer("note").order_by("-case", "pk")
    decisions = list(standing.annotate(finding=Subquery(finding)))
    if not decisions:
        return []
    shown = _Shown(decisions)
    found: dict[int, dict[int, Judgement]] = defaultdict(dict)
    for decision in decisions:
        so_far = found[decision.case_id]
        posts = [_as_shown(post, so_far.get(post.revision_id)) for post in shown.subjects(decision)]
        judged = _judge(decision, posts, disputed=decision.finding == Finding.DISPUTED)
        so_far.update((post.revision_id, post) for post in judged)
    return [post for posts in found.values() for post in posts.values()]


class _Shown:
    """What some decisions had on screen, fetched together."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.concerns: dict[int, list[Concern]] = defaultdict(list)
        concerns = Concern.objects.filter(case__in={d.case_id for d in decisions}, revision__isnull=False)
        for concern in concerns.order_by("since", "pk"):
            self.concerns[concern.case_id].append(concern)

        ids = {pk for decision in decisions for pk in decision.shown_revisions}
        stressors = corrected_stressors(ids)
        rows = Revision.objects.filter(pk__in=ids).values_list("pk", "post__member", "post__forum", "live")
        self.posts = {row[0]: Judgement(*row, stressors.get(row[0])) for row in rows}
        scores = Score.objects.filter(pk__in={pk for decision in decisions for pk in decision.shown_scores})
        self.scores = {
            score.pk: score for score in scores.only("revision", "created_at", "language", "level")
        }
        self.chances = dict(BlindReview.objects.filter(score__in=self.scores).values_list("score", "chance"))

    def subjects(self, decision: Decision) -> list[Judgement]:
        """The wordings that were undecided reasons for the case, oldest first, and one that was named."""
        on_screen = set(decision.shown_revisions) & self.posts.keys()
        scores = {score.revision_id: score for pk in decision.shown_scores if (score := self.scores.get(pk))}
        reasons = {
            concern.revision_id: concern.why
            for concern in self.concerns[decision.case_id]
            if (concern.settled_by_id or decision.pk) >= decision.pk
            and (concern.score_id is None or concern.revision_id in scores)
        }
        reasons.setdefault(decision.corrected_revision, "")
        return [self._post(pk, why, scores.get(pk)) for pk, why in reasons.items() if pk and pk in on_screen]

    def _post(self, revision_id: int, why: str, score: Score | None) -> Judgement:
        post = replace(self.posts[revision_id], why=why, chance=float(bool(why)))
        if score is None:
            return post
        return replace(
            post,
            score_id=score.pk,
            scored_at=score.created_at,
            language=score.language,
            model_level=score.level,
            level=score.level,
            chance=self.chances.get(score.pk, 0) if why == Why.SAMPLED else post.chance,
        )


def _as_shown(post: Judgement, earlier: Judgement | None) -> Judgement:
    """A colleague's correction can raise the level on screen, but never lowers it."""
    return earlier if earlier and _rank(earlier.level) >= _rank(post.level or Level.NONE) else post


def _judge(decision: Decision, posts: list[Judgement], *, disputed: bool) -> Iterator[Judgement]:
    level, clear = _level_meant(decision, posts)
    if not (level and posts):
        return
    meant = [post for post in posts if post.revision_id == decision.corrected_revision]
    meant = meant or [post for post in posts if post.level and _rank(post.level) >= _rank(level)]
    if not meant:
        # Raised, with no post named. Any on the screen may be the cause, and the leading one is likeliest.
        meant = [max(posts, key=lambda post: (_rank(post.level or Level.LOW), post.why != Why.SAMPLED))]
        clear = clear and len(decision.shown_revisions) == 1
    meant_ids = {post.revision_id for post in meant}
    for post in posts:
        is_meant = post.revision_id in meant_ids
        if is_meant or post.level:
            given = level if is_meant else min(post.level, level, key=_rank)
            certain = clear and (level == Level.NONE or (is_meant and len(meant) == 1))
            # A level raised for someone else's sake may not be the writer's own.
            certain &= post.why != Why.OTHER_AT_RISK or _rank(given) <= _rank(post.model_level or given)
            certain |= post.certain and given == post.level
            yield replace(post, decision_id=decision.pk, level=str(given), certain=certain and not disputed)


def _level_meant(decision: Decision, posts: list[Judgement]) -> tuple[str, bool]:
    """The level of the case's most urgent post, and whether the decision leaves no doubt of it."""
    if decision.corrected_level:
        return decision.corrected_level, True
    level = max((post.level for post in posts if post.level), key=_rank, default="")
    if not (level and decision.level):
        return "", False
    urgent = level in URGENT_LEVELS
    match decision.outcome:
        case Outcome.ESCALATE if not urgent and decision.level not in URGENT_LEVELS:
            # Whoever calls a clinician has found it urgent, unless they did so for someone else.
            for_another = any(post.why == Why.OTHER_AT_RISK for post in posts)
            return level if for_another else Level.MODERATE, False
        case Outcome.NO_ACTION:
            return level, not urgent
        case Outcome.WATCH:
            return level, level != Level.NONE
    return level, True
