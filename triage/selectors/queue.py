"""Lists of cases."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from triage.models import (
    AuditEntry,
    Case,
    Concern,
    Escalation,
    Event,
    Level,
    Outcome,
    Revision,
    ShiftNote,
    State,
    User,
    Why,
)
from triage.models.cases import QUEUE_ORDER
from triage.selectors.access import cases_of, scoped
from triage.text import highlights

PAGE = 50
COUNT_UP_TO = 999
SHIFT = timedelta(hours=10)
NOT_SCORED = "not_scored"

ORDERS = {
    State.QUEUED: QUEUE_ORDER,
    State.WATCHED: ("watch_until", "id"),
    State.ESCALATED: QUEUE_ORDER,
    State.CLOSED: ("-closed_at", "-id"),
}


@dataclass(frozen=True)
class Filters:
    state: State = State.QUEUED
    level: str = ""
    forum: int | None = None
    topic: str = ""
    stressor: str = ""
    mine: bool = False


def queue(user: User, filters: Filters) -> QuerySet[Case]:
    cases = cases_of(user).filter(state=filters.state).order_by(*ORDERS[filters.state])
    if filters.level:
        cases = cases.filter(level="" if filters.level == NOT_SCORED else filters.level)
    if filters.forum:
        cases = cases.filter(forum=filters.forum)
    if filters.topic:
        cases = cases.filter(topics__contains=[filters.topic])
    if filters.stressor:
        cases = cases.filter(stressors__contains=[filters.stressor])
    if filters.mine and filters.state == State.QUEUED:
        cases = cases.filter(claimed_by=user, claim_expires_at__gt=timezone.now())
    elif filters.mine:
        cases = cases.filter(pk__in=user.decisions.exclude(outcome=Outcome.PASS).values("case"))
    return cases


@dataclass
class Row:
    case: Case
    excerpt: str
    escalation: Escalation | None


@dataclass
class QueuePage:
    rows: list[Row]
    number: int
    has_more: bool
    total: int
    """Counted up to COUNT_UP_TO + 1, so that a long queue costs no more than a short one."""


def queue_page(user: User, filters: Filters, number: int = 1) -> QueuePage:
    matching = queue(user, filters)
    start = (number - 1) * PAGE
    cases = list(with_row_data(matching)[start : start + PAGE + 1])
    if number > 1 and not cases:
        return queue_page(user, filters)
    whole = number == 1 and len(cases) <= PAGE
    total = len(cases) if whole else matching.order_by()[: COUNT_UP_TO + 1].count()
    return QueuePage(rows(cases[:PAGE], user), number, len(cases) > PAGE, total)


def with_row_data(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.select_related("member", "forum", "claimed_by")


def rows(cases: list[Case], user: User) -> list[Row]:
    excerpts = {} if user.hide_text else _excerpts({case.lead_id for case in cases if case.lead_id})
    away = [case.pk for case in cases if case.state in (State.ESCALATED, State.WATCHED)]
    escalations = Escalation.objects.filter(case__in=away, ended_at=None).select_related("clinician")
    by_case = {escalation.case_id: escalation for escalation in escalations}
    return [Row(case, excerpts.get(case.lead_id or 0, ""), by_case.get(case.pk)) for case in cases]


def _excerpts(revision_ids: set[int]) -> dict[int, str]:
    leads = Revision.objects.filter(pk__in=revision_ids).values_list(
        "pk", "title", "text", "scores__evidence"
    )
    return {pk: highlights.excerpt(title, text, evidence or ()) for pk, title, text, evidence in leads}


def severe_marks(user: User) -> list[int]:
    """Names the severe posts now in the user's queue, whatever their filters, so that a new one shows."""
    cases = cases_of(user).filter(state=State.QUEUED, band=1)
    severe = Concern.objects.filter(case__in=cases, why=Why.SEVERE, settled_by=None)
    return list(severe.order_by("-pk").values_list("pk", flat=True)[:PAGE])


def listing() -> list[dict[str, Any]]:
    """Every queued case in order, by the forums' own ids and with no text."""
    posts: dict[int, dict[str, None]] = {}
    concerns = Concern.objects.filter(case__state=State.QUEUED, revision__isnull=False).order_by(
        "since", "pk"
    )
    for case_id, post_id in concerns.values_list("case", "revision__post__external_id"):
        posts.setdefault(case_id, {})[post_id] = None
    cases = Case.objects.queued().values_list("pk", "member__external_id", "level")
    return [
        {"member": member, "level": level or None, "posts": list(posts.get(pk, ()))}
        for pk, member, level in cases
    ]


@dataclass(frozen=True)
class ShiftLoad:
    severe: int
    break_due: bool


def shift_load(user: User) -> ShiftLoad:
    """The severe cases that the user has handled in this shift. Passing one counts neither way."""
    severe = Q(level=Level.SEVERE) | Q(corrected_level=Level.SEVERE)
    handled = user.decisions.filter(severe, at__gte=timezone.now() - SHIFT).exclude(outcome=Outcome.PASS)
    times = list(handled.values_list("at", flat=True))
    since_break = sum(user.last_break_at is None or at > user.last_break_at for at in times)
    return ShiftLoad(len(times), 0 < user.break_after <= since_break)


def shift_notes(user: User) -> QuerySet[ShiftNote]:
    notes = scoped(ShiftNote.objects.filter(case__member__held_until=None), user)
    return notes.select_related("by", "forum", "case__member").order_by("-at")


def cases_of_shift(user: User) -> QuerySet[Case]:
    """The cases that the user has opened in this shift."""
    read = AuditEntry.objects.filter(actor_id=user.pk, event=Event.CASE_READ, at__gte=timezone.now() - SHIFT)
    return cases_of(user).filter(pk__in=read.values("case_id")).select_related("member").order_by("-pk")
