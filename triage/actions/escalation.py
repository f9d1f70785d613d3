"""Gets a case to a clinician. The caller holds the member's lock."""

from datetime import datetime

from django.utils import timezone

from triage.actions import alerts, audit
from triage.models import Case, Cause, Escalation, Event, State, User
from triage.selectors.cases import open_escalation


def call_clinician(case: Case, cause: Cause, *, by: User | None = None, reason: str = "") -> None:
    """Puts the case in the clinicians' list, saves it, and pages: first whoever has it, then the rota."""
    escalation = open_escalation(case)
    if escalation is None:
        escalation = Escalation.objects.create(case=case, by=by, reason=reason, level=case.level)
        audit.record(Event.CASE_ESCALATED, actor=by, case=case, escalation=escalation.pk, cause=cause)
    case.state, case.watch_until = State.ESCALATED, None
    case.claimed_by = case.claim_expires_at = None
    case.save()
    alerts.raise_alert(cause, case=case, first_to=escalation.clinician)


def expect_action(escalation: Escalation, *, by: datetime) -> None:
    escalation.action_due_at = min(by, escalation.action_due_at or by)
    escalation.save(update_fields=["action_due_at"])


def end_escalation(case: Case) -> None:
    case.escalations.filter(ended_at=None).update(ended_at=timezone.now(), action_due_at=None)
    alerts.end_alerts(case.alerts.all())
