"""Decisions as an admin reviews them: what was on screen, and only on request, its words."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from triage.models import AuditEntry, Decision, Event, Forum, Outcome, Reading, Revision, Score, User
from triage.models.reviews import Review
from triage.selectors.access import scoped
from triage.selectors.audit_log import entries_of
from triage.selectors.posts import Wording
from triage.selectors.queue import NOT_SCORED

UNREVIEWED, REVIEWED = "unreviewed", "reviewed"


def decisions_of(user: User) -> QuerySet[Decision]:
    """A case that is held after a withdrawal is for clinicians alone."""
    decisions = Decision.objects.filter(case__member__held_until=None)
    return scoped(decisions, user, "case__forum").select_related("by", "case__forum")


def listed(
    user: User,
    *,
    outcome: str = "",
    level: str = "",
    person: User | None = None,
    forum: Forum | None = None,
    review: str = "",
) -> QuerySet[Decision]:
    """Leaves out passes, which are never held against anyone. Each row has its standing `finding`."""
    reviews = Review.objects.filter(decision=OuterRef("pk"))
    rows = decisions_of(user).exclude(outcome=Outcome.PASS).defer("note", "shown_revisions", "shown_scores")
    rows = rows.annotate(finding=Subquery(reviews.order_by("-pk").values("finding")[:1]))
    wanted: dict[str, Any] = {"outcome": outcome, "by": person, "case__forum": forum}
    if review:
        rows = rows.filter(~Exists(reviews) if review == UNREVIEWED else Exists(reviews))
        wanted["finding"] = review not in (UNREVIEWED, REVIEWED) and review
    if level:
        rows = rows.filter(level="" if level == NOT_SCORED else level)
    return rows.filter(**{name: value for name, value in wanted.items() if value})


@dataclass(frozen=True)
class Trace:
    """All that an admin may know of a decision whose member has withdrawn, or which has been erased."""

    entry: AuditEntry
    held: bool


def trace(user: User, decision_id: int) -> Trace | None:
    entry = entries_of(user).filter(event=Event.CASE_DECIDED, details__decision=decision_id).first()
    return Trace(entry, held=Decision.objects.filter(pk=decision_id).exists()) if entry else None


@dataclass(frozen=True)
class Seen:
    wordings: list[Wording]
    erased: int


def seen(decision: Decision, *, words: bool) -> Seen:
    """The wordings that were on screen, each with the score that it had then and no later one."""
    revisions = Revision.objects.filter(post__member=decision.case.member_id)
    found = (revisions if words else revisions.defer("title", "text")).in_bulk(decision.shown_revisions)
    scores = {score.revision_id: score for score in Score.objects.filter(pk__in=decision.shown_scores)}
    wordings = [Wording(found[pk], scores.get(pk)) for pk in decision.shown_revisions if pk in found]
    for wording in wordings:
        if wording.score is None and wording.revision.reading == Reading.SCORED:
            wording.revision.reading = Reading.PENDING
    return Seen(wordings, erased=len(decision.shown_revisions) - len(wordings))


def finding(decision: Decision) -> str | None:
    return decision.reviews.values_list("finding", flat=True).last()
