"""Opens cases and ranks them. Nothing here lowers a case that a score or a person has raised."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from triage import ordering
from triage.actions import alerts, audit, escalation, in_bulk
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
from triage.selectors.compiled import Slot, compiled

WAIT_FOR_MODEL = timedelta(minutes=1)
SURFACE_TOGETHER = 200
_RANKED = [
    "version",
    "passed_by",
    "topics",
    "stressors",
    "why",
    "band",
    "level",
    "deadline",
    "waiting_since",
    "lead_id",
]


class News(NamedTuple):
    """A reason for a person to look at a member."""

    member: Member
    why: Why
    since: datetime
    level: str = ""
    revision: Revision | None = None
    score: Score | None = None
    sureness: float = 0


def add_concern(member: Member, why: Why, *, since: datetime, **details: Any) -> Case:
    """Adds to the member's open case, or opens one. The details are those of `News`."""
    return add_concerns([News(member, why, since, **details)])[member.pk]


def add_concerns(news: Sequence[News]) -> dict[int, Case]:
    """Returns each member's case. The caller holds their locks.

    Cases that only wait in the queue, as most do, cost a fixed number of queries between them.
    """
    if not news:
        return {}
    site, cases = Site.get(), _open_cases(news)
    added = in_bulk.insert(
        Concern(
            case=cases[each.member.pk],
            why=each.why,
            level=each.level,
            revision=each.revision,
            score=each.score,
            since=each.since,
            deadline=ordering.deadline(site, each.why, each.since, each.sureness),
        )
        for each in news
    )
    waiting = {case for case in cases.values() if case.state == State.QUEUED and not case.claimant}
    # Several alike are one piece of news, and send one page.
    alike: dict[tuple[int, str], Concern] = {}
    for concern in added:
        if score := concern.score:
            tag(concern.case, score.topics, score.stressor_categories)
        alike.setdefault((concern.case_id, concern.why), concern)
    for concern in alike.values():
        (_note if concern.case in waiting else bring_forward)(concern.case, concern)
    _place(waiting)
    in_bulk.update(waiting, _RANKED)
    return cases


def _open_cases(news: Sequence[News]) -> dict[int, Case]:
    first = {each.member.pk: each for each in reversed(news)}
    cases = {case.member_id: case for case in Case.objects.open().filter(member__in=first)}
    opened = in_bulk.insert(
        Case(member=each.member, forum_id=each.member.forum_id, opened_at=each.since)
        for each in news
        if each is first[each.member.pk] and each.member.pk not in cases
    )
    in_bulk.insert(
        audit.entry(Event.CASE_OPENED, case=case, why=first[case.member_id].why) for case in opened
    )
    return cases | {case.member_id: case for case in opened}


def tag(case: Case, topics: list[str], stressors: list[str]) -> None:
    case.topics, case.stressors = sorted({*case.topics, *topics}), sorted({*case.stressors, *stressors})


def bring_forward(case: Case, concern: Concern) -> None:
    """Ranks the case again, ends its watch, and tells whoever holds it of an urgent concern."""
    band, escalated = BANDS[Why(concern.why)], open_escalation(case)
    _note(case, concern)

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


def _note(case: Case, concern: Concern) -> None:
    """There is something new to see, and if it is pressing, even for those who passed the case."""
    band = BANDS[Why(concern.why)]
    case.version += 1
    if band < case.band or (band <= 2 and concern.revision_id) or case.why == Why.SAMPLED:
        case.passed_by = []


def _end_watch(case: Case, concern: Concern, *, escalated: bool) -> None:
    case.state, case.watch_until = State.ESCALATED if escalated else State.QUEUED, None
    audit.record(Event.WATCH_ENDED, case=case, why=Why(concern.why))
    # The post may yet score as harmless, and the watch must not vanish with it.
    if concern.why == Why.NOT_SCORED and not escalated:
        deadline = ordering.deadline(Site.get(), Why.WATCH_ENDED, concern.since)
        case.concerns.create(why=Why.WATCH_ENDED, level=Level.LOW, since=concern.since, deadline=deadline)


def rank(case: Case) -> None:
    """Sets the case's place in the queue from its unsettled concerns, and saves it."""
    _place([case])
    case.save()


def _place(cases: Collection[Case]) -> None:
    unsettled = Concern.objects.filter(case__in=[case.pk for case in cases], settled_by=None)
    clocks = defaultdict(list)
    for pk, *kind in unsettled.values_list("case", "why", "level").annotate(Min("since"), Min("deadline")):
        clocks[pk].append(ordering.Clock(*kind))
    earliest = unsettled.exclude(revision=None).order_by("case", "why", "since", "pk").distinct("case", "why")
    leads = {(pk, why): revision for pk, why, revision in earliest.values_list("case", "why", "revision")}
    for case in cases:
        # A blind review lends its wait to no other reason.
        ordering.place(case, [c for c in clocks[case.pk] if c.why != Why.SAMPLED] or clocks[case.pk])
        case.lead_id = leads.get((case.pk, case.why), case.lead_id)


@compiled
def _members_waiting(limit: int | None, *, overdue: Slot) -> QuerySet[Revision, Any]:
    return _waiting(overdue).order_by("received_at").values_list("post__member", flat=True)[:limit]


def _waiting(overdue: datetime | Slot) -> QuerySet[Revision]:
    return Revision.objects.filter(
        reading=Reading.PENDING, live=True, surfaced=False, received_at__lte=overdue
    )


def surface_waiting_posts(limit: int | None = None) -> None:
    """Queues live posts that the model has not read within a minute.

    Every reader of the queue calls this first, so it holds with every worker dead.
    """
    ids = list(dict.fromkeys(_members_waiting(limit, overdue=timezone.now() - WAIT_FOR_MODEL)))
    for start in range(0, len(ids), SURFACE_TOGETHER):
        with transaction.atomic():
            surface_waiting_posts_of(*lock_members(pk__in=ids[start : start + SURFACE_TOGETHER]))


def surface_waiting_posts_of(*members: Member) -> None:
    by_id = {member.pk: member for member in members}
    overdue = _waiting(timezone.now() - WAIT_FOR_MODEL).filter(post__member__in=by_id).order_by("pk")
    waiting = list(overdue.values_list("pk", "post__member", "received_at"))
    Revision.objects.filter(pk__in=[pk for pk, _, _ in waiting]).update(surfaced=True)
    add_concerns(
        [
            News(by_id[member], Why.NOT_SCORED, since, revision=Revision(pk=pk))
            for pk, member, since in waiting
        ]
    )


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
