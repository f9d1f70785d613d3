"""What a moderator decides, and how it is undone."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from triage.actions import alerts, audit, concerns, erasure, escalation, verdicts
from triage.actions.claims import take_claim
from triage.actions.locks import lock_case
from triage.errors import CaseChanged, Refused
from triage.models import Case, Cause, Decision, Event, Level, Note, Outcome, State, User, Why
from triage.models.cases import BANDS
from triage.selectors.cases import Screen, can_be_reopened

LONGEST_WATCH = timedelta(days=366)


@transaction.atomic
def decide(
    *,
    case: Case,
    user: User,
    outcome: Outcome,
    screen: Screen,
    note: str = "",
    corrected_level: str = "",
    corrected_revision: int | None = None,
    watch_until: datetime | None = None,
) -> Decision:
    """Raises CaseChanged if the decision would take the case out of sight with something in it unseen."""
    case = lock_case(case)
    take_claim(case, user)
    if outcome not in (Outcome.ESCALATE, Outcome.PASS):
        require_seen(case, screen)
    if outcome == Outcome.ESCALATE and not note:
        raise Refused("Tell the clinician why you are escalating.")
    if outcome == Outcome.NO_ACTION and Level.SEVERE in (case.level, corrected_level) and not note:
        raise Refused("Closing a severe case with no action takes a reason.")
    if corrected_revision not in (None, *screen.revisions):
        raise Refused("Choose one of the posts on this page.")

    case.claimed_by = case.claim_expires_at = None
    with verdicts.recounting(case):
        decision = record_decision(
            case,
            user,
            outcome,
            screen,
            note=note,
            corrected_level=corrected_level,
            corrected_revision=corrected_revision if corrected_level else None,
        )
    alerts.end_alerts(case.alerts.filter(cause=Cause.YOUR_CASE))
    match outcome:
        case Outcome.NO_ACTION | Outcome.RESPONDED:
            close(case, decision)
        case Outcome.WATCH:
            case = _raised_to(case, corrected_level)
            settle(case, decision)
            watch(case, watch_until)
        case Outcome.ESCALATE:
            escalation.call_clinician(
                _raised_to(case, corrected_level), Cause.ESCALATED, by=user, reason=note
            )
        case Outcome.PASS:
            case = _raised_to(case, corrected_level)
            case.passed_by.append(user.pk)
            case.save()
        case _:
            raise Refused("Only a clinician can decide that.")
    return decision


def require_seen(case: Case, screen: Screen) -> None:
    if screen.version != case.version:
        raise CaseChanged("Something arrived or changed while you were reading. Read it, then decide again.")


def record_decision(
    case: Case,
    user: User,
    outcome: Outcome,
    screen: Screen,
    *,
    note: str = "",
    corrected_level: str = "",
    corrected_revision: int | None = None,
) -> Decision:
    decision = Decision.objects.create(
        case=case,
        by=user,
        outcome=outcome,
        level=screen.level,
        corrected_level=corrected_level,
        corrected_revision=corrected_revision,
        note=note,
        shown_revisions=screen.revisions,
        shown_scores=screen.scores,
    )
    audit.record(
        Event.CASE_DECIDED,
        actor=user,
        case=case,
        decision=decision.pk,
        outcome=outcome,
        level=Level(screen.level) if screen.level else None,
        corrected_level=Level(corrected_level) if corrected_level else None,
        revision=corrected_revision,
    )
    return decision


def settle(case: Case, decision: Decision) -> None:
    case.concerns.filter(settled_by=None).update(settled_by=decision)
    case.passed_by = []


def close(case: Case, decision: Decision) -> None:
    settle(case, decision)
    case.state, case.closed_at, case.watch_until = State.CLOSED, timezone.now(), None
    case.save()
    escalation.end_escalation(case)
    if case.member.consents:
        erasure.erase_deleted_posts(case.member)
    else:
        erasure.erase_member(case.member)


def watch(case: Case, until: datetime | None) -> None:
    if until is None or not timezone.now() < until <= timezone.now() + LONGEST_WATCH:
        raise Refused("Choose a date in the coming year for the case to come back.")
    case.state, case.watch_until = State.WATCHED, until
    case.save()
    alerts.end_alerts(case.alerts.all())
    erasure.erase_deleted_posts(case.member)


def _raised_to(case: Case, level: str) -> Case:
    """A case that stays open moves up to a corrected level, and never down: its clock keeps running."""
    case.save()
    if level in Why.values and Level.values.index(level) > Level.values.index(case.level or Level.NONE):
        return concerns.add_concern(case.member, Why(level), since=timezone.now(), level=level)
    return case


@transaction.atomic
def reopen(*, decision: Decision, user: User) -> Case:
    """Undoes a decision. Its posts return with their first deadlines, to the member's open case if any."""
    case = lock_case(decision.case)
    decision = Decision.objects.get(pk=decision.pk)
    decision.case = case
    if not can_be_reopened(decision, user):
        raise Refused("This decision can no longer be reopened.")
    audit.record(Event.CASE_REOPENED, actor=user, case=case, decision=decision.pk)

    returning = list(decision.settled.all())
    newer = Case.objects.open().filter(member=case.member).exclude(pk=case.pk).first()
    with verdicts.recounting(case, newer or case):
        decision.reopened_at = timezone.now()
        decision.save(update_fields=["reopened_at"])
        decision.settled.update(settled_by=None, case=newer or case)
    if newer:
        concerns.tag(newer, case.topics, case.stressors)
        concerns.bring_forward(newer, min(returning, key=lambda concern: BANDS[Why(concern.why)]))
        return newer
    escalation.end_escalation(case)
    case.state, case.closed_at, case.watch_until = State.QUEUED, None, None
    case.version += 1
    concerns.rank(case)
    return case


@transaction.atomic
def add_note(*, case: Case, user: User, text: str) -> None:
    case = lock_case(case)
    note = Note.objects.create(case=case, by=user, text=text)
    audit.record(Event.NOTE_ADDED, actor=user, case=case, note=note.pk)
