"""Lists of cases."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection
from django.db.models import F, Func, IntegerField, Q, QuerySet
from django.utils import timezone

from triage.models import (
    AuditEntry,
    Case,
    Concern,
    Decision,
    Escalation,
    Event,
    Level,
    Outcome,
    ShiftNote,
    State,
    User,
    Why,
)
from triage.models.cases import QUEUE_PLACE
from triage.selectors import keyset
from triage.selectors.access import cases_of, scoped
from triage.selectors.compiled import Slot, compiled
from triage.selectors.keyset import Order
from triage.text import highlights

PAGE = 50
COUNT_UP_TO = 999
COUNT_FILTERED_UP_TO = 99
SHIFT = timedelta(hours=10)
NOT_SCORED = "not_scored"

# In SQL, because a model object for each of these would cost more than the rest of the list.
_WORDS = """
SELECT id,
    (SELECT coalesce(nullif(name, ''), external_id) FROM triage_member WHERE id = member_id),
    (SELECT name FROM triage_forum WHERE id = forum_id),
    (SELECT coalesce(nullif(trim(first_name || ' ' || last_name), ''), username)
        FROM triage_user WHERE id = claimed_by_id),
    lead_id, title, text, evidence ->> 'field', (evidence -> 'start')::int
FROM triage_case LEFT JOIN LATERAL (
    SELECT title, text, (SELECT evidence -> 0 FROM triage_score WHERE revision_id = lead_id
        ORDER BY id + 0 DESC LIMIT 1) AS evidence
    FROM triage_revision WHERE id = lead_id AND %s OFFSET 0
) lead ON true
WHERE id = ANY(%s::bigint[])
"""

ORDERS = {
    State.QUEUED: Order(QUEUE_PLACE),
    State.WATCHED: Order((F("watch_until"), F("id"))),
    State.ESCALATED: Order(QUEUE_PLACE),
    State.CLOSED: Order((F("closed_at"), F("id")), descending=True),
}


@dataclass(frozen=True)
class Filters:
    state: State = State.QUEUED
    level: str = ""
    forum: int | None = None
    topic: str = ""
    stressor: str = ""
    mine: bool = False

    @property
    def order(self) -> Order:
        order = ORDERS[self.state]
        return order._replace(keys=(F("level"), *order.keys)) if self.level else order


def queue(user: User, filters: Filters, now: Slot | None = None) -> QuerySet[Case]:
    cases = filters.order.sort(cases_of(user).filter(state=filters.state))
    if filters.level:
        # A range that leads the order leaves Postgres only the index of levels. Given "=", it expects a
        # common level all along the queue, and walks past every more urgent case to find it.
        level = "" if filters.level == NOT_SCORED else filters.level
        cases = cases.filter(level__range=(level, level))
    if filters.forum:
        cases = cases.filter(forum=filters.forum)
    if filters.topic:
        cases = cases.filter(topics__contains=[filters.topic])
    if filters.stressor:
        cases = cases.filter(stressors__contains=[filters.stressor])
    if filters.mine and filters.state == State.QUEUED:
        cases = cases.filter(claimed_by=user, claim_expires_at__gt=now or timezone.now())
    elif filters.mine:
        cases = cases.filter(pk__in=user.decisions.exclude(outcome=Outcome.PASS).values("case"))
    return cases


@dataclass
class Row:
    case: Case
    member: str
    forum: str
    claimant: str
    """Whoever claimed it last, even if that has lapsed."""
    excerpt: str
    escalation: Escalation | None


class Start(NamedTuple):
    """A page starts next to a case, not at a number, so a late one costs no more than the first."""

    after: int | None = None
    before: int | None = None


TOP = Start()


@dataclass
class QueuePage:
    rows: list[Row]
    has_previous: bool
    has_next: bool
    total: int
    over: bool
    """Counting stopped at the total, so that a long queue costs no more than a short one."""


def queue_page(user: User, filters: Filters, start: Start = TOP) -> QueuePage:
    now, order = timezone.now(), filters.order
    if start == TOP:
        page = keyset.first_page(_top(user, filters, now=now), PAGE)
    else:
        page = keyset.page(
            queue(user, filters),
            PAGE,
            order,
            following=start.after,
            preceding=start.before,
            known=cases_of(user),
        )
    limit = COUNT_UP_TO if filters == Filters(state=filters.state) else COUNT_FILTERED_UP_TO
    (total,) = _count(user, filters, limit + 1, now=now)
    return QueuePage(
        rows(page.rows, user), page.has_previous, page.has_next, min(total, limit), total > limit
    )


@compiled
def _top(user: User, filters: Filters, *, now: Slot) -> QuerySet[Case]:
    return queue(user, filters, now)[: PAGE + 1]


@compiled
def _count(user: User, filters: Filters, limit: int, *, now: Slot) -> QuerySet[User, Any]:
    """The user's row only carries the number."""
    ids = ArraySubquery(queue(user, filters, now).values("pk")[:limit])
    count = Func(ids, function="cardinality", output_field=IntegerField())
    return User.objects.filter(pk=user.pk).values_list(count, flat=True)


def rows(cases: list[Case], user: User) -> list[Row]:
    by_case = {}
    if away := [case.pk for case in cases if case.state in (State.ESCALATED, State.WATCHED)]:
        escalations = Escalation.objects.filter(case__in=away, ended_at=None).select_related("clinician")
        by_case = {escalation.case_id: escalation for escalation in escalations}
    with connection.cursor() as cursor:
        cursor.execute(_WORDS, [not user.hide_text, [case.pk for case in cases]])
        words = {pk: rest for pk, *rest in cursor.fetchall()}
    found = []
    for case in cases:
        if case.pk in words:
            # The lead may have changed just now, and the audit must name the one that is shown.
            member, forum, claimant, case.lead_id, title, text, field, start = words[case.pk]
            excerpt = highlights.excerpt(title or "", text or "", [{"field": field, "start": start}])
            found.append(Row(case, member, forum, claimant or "", excerpt, by_case.get(case.pk)))
    return found


@compiled
def severe_marks(user: User) -> QuerySet[Concern, Any]:
    """Names the severe posts now in the user's queue, whatever their filters, so that a new one shows."""
    severe = Concern.objects.filter(case__state=State.QUEUED, why=Why.SEVERE, settled_by=None)
    return scoped(severe, user, "case__forum").order_by("-pk").values_list("pk", flat=True)[:PAGE]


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
    times = _severe_handled(user, since=timezone.now() - SHIFT)
    since_break = sum(user.last_break_at is None or at > user.last_break_at for at in times)
    return ShiftLoad(len(times), 0 < user.break_after <= since_break)


@compiled
def _severe_handled(user: User, *, since: Slot) -> QuerySet[Decision, Any]:
    severe = Q(level=Level.SEVERE) | Q(corrected_level=Level.SEVERE)
    return (
        user.decisions.filter(severe, at__gte=since)
        .exclude(outcome=Outcome.PASS)
        .values_list("at", flat=True)
    )


@compiled
def latest_shift_notes(user: User) -> QuerySet[ShiftNote]:
    return shift_notes(user)[:3]


def shift_notes(user: User) -> QuerySet[ShiftNote]:
    notes = scoped(ShiftNote.objects.filter(case__member__held_until=None), user)
    return notes.select_related("by", "forum", "case__member").order_by("-at")


def cases_of_shift(user: User) -> QuerySet[Case]:
    """The cases that the user has opened in this shift."""
    read = AuditEntry.objects.filter(actor_id=user.pk, event=Event.CASE_READ, at__gte=timezone.now() - SHIFT)
    return cases_of(user).filter(pk__in=read.values("case_id")).select_related("member").order_by("-pk")
