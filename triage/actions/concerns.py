"""Opens cases and ranks them. Nothing here lowers a case that a score or a person has raised."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.actions import alerts, audit, escalation
from triage.actions.locks import lock_members
from triage.models import (
    Case,
    Cause,
    Concern,
    Event,
    Level,
    Member,
    Reading,
    Revision,
    Score,
    Site,
    State,
    Why,
)
from triage.models.cases import BANDS
from triage.selectors.cases import open_escalation

WAIT_FOR_MODEL = timedelta(minutes=1)
SURE_CUT = 1 / 3
"""The share of its target that a wholly sure score takes off a deadline."""


def add_concern(
    member: Member,
    why: Why,
    *,
    since: datetime,
    level: str = "",
    revision: Revision | None = None,
    score: Score | None = None,
    sureness: float = 0,
) -> Case:
    """Adds to the member's open case, or opens one. The caller holds the member's lock."""
    case = Case.objects.open().filter(member=member).first()
    if case is None:
        case = Case.objects.create(member=member, forum_id=member.forum_id, opened_at=since)
        audit.record(Event.CASE_OPENED, case=case, why=why)
    target = Site.get().target(BANDS[why])
    deadline = since + target * (1 - SURE_CUT * sureness) if target else None
    concern = Concern.objects.create(
        case=case, why=why, level=level, revision=revision, score=score, since=since, deadline=deadline
    )
    bring_forward(case, concern)
    return case


def bring_forward(case: Case, concern: Concern) -> None:
    """Ranks the case again, ends its watch, and tells whoever holds it of an urgent concern."""
    band, escalated = BANDS[Why(concern.why)], open_escalation(case)
    case.version += 1
    if band < case.band:
        case.passed_by = []
    if case.state == State.WATCHED and band == 4:
        case.save()
        return

    holder = case.claimant
    if case.state == State.WATCHED:
        watch = case.decisions.last()
        holder = watch.by if watch else None
        case.state, case.watch_until = State.ESCALATED if escalated else State.QUEUED, None
        audit.record(Event.WATCH_ENDED, case=case, why=Why(concern.why))
    rank(case)
    if escalated and band <= 2:
        escalation.call_clinician(case, Cause.NEW_POST)
    elif escalated and concern.deadline:
        escalation.expect_action(escalated, by=concern.deadline)
    elif holder and band <= 2 and concern.revision_id:
        alerts.raise_alert(Cause.YOUR_CASE, case=case, first_to=holder)


def rank(case: Case) -> None:
    """Sets the case's place in the queue from its unsettled concerns, and saves it."""
    concerns = list(case.concerns.filter(settled_by=None).select_related("score").order_by("since", "pk"))
    lead = min(concerns, key=lambda concern: Why.values.index(concern.why))
    scores = [concern.score for concern in concerns if concern.score]
    levels = [concern.level for concern in concerns if concern.level]

    case.why, case.band = lead.why, BANDS[Why(lead.why)]
    case.level = "" if lead.why == Why.NOT_SCORED else max(levels, key=Level.values.index, default="")
    case.lead_id = lead.revision_id or case.lead_id
    case.deadline = min((concern.deadline for concern in concerns if concern.deadline), default=None)
    case.waiting_since = concerns[0].since
    case.topics = sorted({topic for score in scores for topic in score.topics})
    case.stressors = sorted({category for score in scores for category in score.stressor_categories})
    case.save()


def _waiting() -> QuerySet[Revision]:
    overdue = timezone.now() - WAIT_FOR_MODEL
    return Revision.objects.filter(
        reading=Reading.PENDING, live=True, surfaced=False, received_at__lte=overdue
    )


def surface_waiting_posts(limit: int | None = None) -> None:
    """Queues live posts that the model has not read within a minute.

    Every reader of the queue calls this first, so it holds with every worker dead.
    """
    for member_id in dict.fromkeys(
        _waiting().order_by("received_at").values_list("post__member", flat=True)[:limit]
    ):
        with transaction.atomic():
            for member in lock_members(pk=member_id):
                surface_waiting_posts_of(member)


def surface_waiting_posts_of(member: Member) -> None:
    for revision in _waiting().filter(post__member=member).only("received_at").order_by("pk"):
        Revision.objects.filter(pk=revision.pk).update(surfaced=True)
        add_concern(member, Why.NOT_SCORED, since=revision.received_at, revision=revision)


def end_due_watches() -> None:
    due = Case.objects.filter(state=State.WATCHED, watch_until__lte=timezone.now())
    for member_id in due.values_list("member", flat=True):
        with transaction.atomic():
            for member in lock_members(pk=member_id):
                for case in due.filter(member=member):
                    if open_escalation(case):
                        audit.record(Event.WATCH_ENDED, case=case, why=Why.WATCH_ENDED)
                        escalation.call_clinician(case, Cause.FOLLOW_UP)
                    else:
                        add_concern(member, Why.WATCH_ENDED, since=timezone.now(), level=Level.LOW)
