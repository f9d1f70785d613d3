"""What a clinician does with an escalated case."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from triage.actions import alerts, audit, concerns, decisions, escalation
from triage.actions.locks import lock_case
from triage.errors import Refused
from triage.models import (
    Alert,
    Care,
    Case,
    Cause,
    ClinicalEntry,
    Escalation,
    Event,
    Level,
    Outcome,
    Role,
    Site,
    State,
    User,
    Why,
)
from triage.models.alerts import NEEDS_CLINICIAN
from triage.selectors.access import staff_of
from triage.selectors.cases import Screen, open_escalation

ACTIONS = (Care.CONTACTED, Care.REFERRED, Care.EMERGENCY, Care.SAFETY_PLAN)


@transaction.atomic
def acknowledge(*, alert: Alert, user: User) -> None:
    """Stops a page. A clinician thereby takes the case. After an admin, it pages again unless one does."""
    if alert.case and user.is_clinician and alert.cause in NEEDS_CLINICIAN:
        case = lock_case(alert.case)
        # A colleague may have answered the same page a moment ago.
        if Alert.objects.filter(pk=alert.pk, ended_at=None).exists():
            take_case(case=case, user=user)
    else:
        alerts.mark_acknowledged(Alert.objects.filter(pk=alert.pk), user)


@transaction.atomic
def take_case(*, case: Case, user: User) -> None:
    case, escalated = _lock_escalated(case)
    now = timezone.now()
    escalated.clinician, escalated.acknowledged_at = user, escalated.acknowledged_at or now
    if case.state == State.ESCALATED:
        escalated.action_due_at = now + Site.get().time_to_act
    escalated.save()
    answered = case.alerts.filter(cause__in=[*NEEDS_CLINICIAN, Cause.NO_ACTION])
    alerts.mark_acknowledged(answered, user)
    alerts.end_alerts(answered)
    audit.record(Event.CASE_TAKEN, actor=user, case=case, escalation=escalated.pk)


@transaction.atomic
def record_care(
    *, case: Case, user: User, kind: Care, text: str = "", level: str = "", checked: list[str] | None = None
) -> None:
    """Any clinician can add a note. An assessment or an action is the holder's, and meets the target."""
    case, escalated = _lock_escalated(case)
    if not (text or level or checked or kind in ACTIONS):
        raise Refused("There is nothing to record yet.")
    if kind != Care.NOTE:
        _require_holder(escalated, user)
        _acted(escalated)
    _add_entry(case, user, kind, text, level=level, checked=checked or [])


@transaction.atomic
def hand_over(*, case: Case, user: User, to: User, text: str = "") -> None:
    """The colleague is paged, and then the rota, until a clinician has taken the case."""
    case, escalated = _lock_escalated(case)
    _require_holder(escalated, user)
    if to == user or to not in staff_of(case.forum, Role.CLINICIAN):
        raise Refused("Choose another clinician of this forum.")
    escalated.clinician = to
    _acted(escalated)
    _add_entry(case, user, Care.HAND_OVER, f"To {to}. {text}".strip())
    audit.record(Event.CASE_HANDED_OVER, actor=user, case=case, to=to.pk)
    escalation.call_clinician(case, Cause.HANDED_OVER)


@transaction.atomic
def conclude(
    *,
    case: Case,
    user: User,
    outcome: Outcome,
    screen: Screen,
    note: str = "",
    follow_up: datetime | None = None,
) -> None:
    """Closes the case, sets a follow-up, or returns it to the moderators, who read only that last note."""
    case, escalated = _lock_escalated(case)
    _require_holder(escalated, user)
    decisions.require_seen(case, screen)
    if outcome != Outcome.CLOSED and not case.member.consents:
        raise Refused("The member has withdrawn consent, so this case can only be closed.")
    acted = case.clinical_entries.filter(kind__in=ACTIONS, at__gte=escalated.at).exists()
    if not note and (outcome == Outcome.RETURNED or (outcome == Outcome.CLOSED and not acted)):
        raise Refused("Give a reason: the case is being returned, or closed with no action recorded.")

    if note and outcome != Outcome.RETURNED:
        _add_entry(case, user, Care.NOTE, note)
    shared_note = note if outcome == Outcome.RETURNED else ""
    decision = decisions.record_decision(case, user, outcome, screen, note=shared_note)
    match outcome:
        case Outcome.CLOSED:
            decisions.close(case, decision)
        case Outcome.FOLLOW_UP:
            _acted(escalated)
            decisions.watch(case, follow_up)
        case Outcome.RETURNED:
            decisions.settle(case, decision)
            escalation.end_escalation(case)
            case.state, case.watch_until = State.QUEUED, None
            case.save()
            concerns.add_concern(case.member, Why.RETURNED, since=timezone.now(), level=Level.LOW)
        case _:
            raise Refused("That decision is made in the moderators' queue.")


def _lock_escalated(case: Case) -> tuple[Case, Escalation]:
    case = lock_case(case)
    if escalated := open_escalation(case):
        return case, escalated
    raise Refused("This case is no longer with the clinicians.")


def _require_holder(escalated: Escalation, user: User) -> None:
    if escalated.clinician != user:
        raise Refused("Take the case first.")


def _acted(escalated: Escalation) -> None:
    escalated.action_due_at = None
    escalated.save()
    alerts.end_alerts(escalated.case.alerts.filter(cause=Cause.NO_ACTION))


def _add_entry(case: Case, user: User, kind: Care, text: str, **fields: object) -> None:
    entry = ClinicalEntry.objects.create(case=case, by=user, kind=kind, text=text, **fields)
    audit.record(Event.CARE_RECORDED, actor=user, case=case, kind=kind, entry=entry.pk)
