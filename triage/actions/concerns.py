"""Opens cases and ranks them. Nothing here lowers a case that a score or a person has raised."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from triage import ordering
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
    case = _open_case(member, why, since)
    deadline = ordering.deadline(Site.get(), why, since, sureness)
    concern = Concern.objects.create(
        case=case, why=why, level=level, revision=revision, score=score, since=since, deadline=deadline
    )
    if score:
        tag(case, score.topics, score.stressor_categories)
    bring_forward(case, concern)
    return case


def _open_case(member: Member, why: Why, since: datetime) -> Case:
    case = Case.objects.open().filter(member=member).first()
    if case is None:
        case = Case.objects.create(member=member, forum_id=member.forum_id, opened_at=since)
        audit.record(Event.CASE_OPENED, case=case, why=why)
    return case


def tag(case: Case, topics: list[str], stressors: list[str]) -> None:
    case.topics, case.stressors = sorted({*case.topics, *topics}), sorted({*case.stressors, *stressors})


def bring_forward(case: Case, concern: Concern) -> None:
    """Ranks the case again, ends its watch, and tells whoever holds it of an urgent concern."""
    band, escalated = BANDS[Why(concern.why)], open_escalation(case)
    case.version += 1
    if band < case.band or (band <= 2 and concern.revision_id) or case.why == Why.SAMPLED:
        case.passed_by = []

    holder = case.claimant
    # A clinician's follow-up keeps its date unless the news is urgent.
    if case.state == State.WATCHED and band <= (2 if escalated else 3):
        holder = watch.by if (watch := case.decisions.last()) else None
        _end_watch(case, concern, escalated=escalated is not None)
    if case.state == State.WATCHED and not escalated:
        case.save()
    else:
        rank(case)

    if escalated and band <= 2:
        escalation.call_clinician(case, Cause.NEW_POST)
    elif escalated and concern.deadline:
        escalation.expect_action(escalated, by=concern.deadline)
    elif holder and band <= 2 and concern.revision_id:
        # This page does not repeat by itself, so a second post sends it afresh.
        alerts.end_alerts(case.alerts.filter(cause=Cause.YOUR_CASE))
        alerts.raise_alert(Cause.YOUR_CASE, case=case, first_to=holder)


def _end_watch(case: Case, concern: Concern, *, escalated: bool) -> None:
    case.state, case.watch_until = State.ESCALATED if escalated else State.QUEUED, None
    audit.record(Event.WATCH_ENDED, case=case, why=Why(concern.why))
    # The post may yet score as harmless, and the watch must not vanish with it.
    if concern.why == Why.NOT_SCORED and not escalated:
        deadline = ordering.deadline(Site.get(), Why.WATCH_ENDED, concern.since)
        case.concerns.create(why=Why.WATCH_ENDED, level=Level.LOW, since=concern.since, deadline=deadline)


def rank(case: Case) -> None:
    """Sets the case's place in the queue from its unsettled concerns, and saves it."""
    unsettled = case.concerns.filter(settled_by=None)
    kinds = unsettled.values_list("why", "level").annotate(Min("since"), Min("deadline"))
    clocks = [ordering.Clock(*kind) for kind in kinds]
    # A blind review lends its wait to no other reason.
    ordering.place(case, [clock for clock in clocks if clock.why != Why.SAMPLED] or clocks)
    leading = unsettled.filter(why=case.why).exclude(revision=None).order_by("since", "pk")
    case.lead_id = leading.values_list("revision", flat=True).first() or case.lead_id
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
    waiting = dict(_waiting().filter(post__member=member).order_by("pk").values_list("pk", "received_at"))
    if waiting:
        site, why = Site.get(), Why.NOT_SCORED
        case = _open_case(member, why, min(waiting.values()))
        Revision.objects.filter(pk__in=waiting).update(surfaced=True)
        added = Concern.objects.bulk_create(
            Concern(
                case=case, why=why, revision_id=pk, since=since, deadline=ordering.deadline(site, why, since)
            )
            for pk, since in waiting.items()
        )
        bring_forward(case, added[0])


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
