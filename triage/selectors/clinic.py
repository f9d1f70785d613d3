"""What only clinicians read."""

from dataclasses import dataclass

from django.db.models import QuerySet

from triage.models import Case, ClinicalEntry, State, User
from triage.models.alerts import NEEDS_CLINICIAN
from triage.models.cases import QUEUE_ORDER
from triage.selectors import queue
from triage.selectors.access import cases_of, scoped


@dataclass
class ClinicList:
    waiting: list[queue.Row]
    mine: list[queue.Row]
    colleagues: list[queue.Row]
    follow_ups: list[queue.Row]

    @property
    def groups(self) -> list[tuple[str, list[queue.Row]]]:
        return [
            ("Waiting for a clinician", self.waiting),
            ("Yours", self.mine),
            ("With colleagues", self.colleagues),
            ("To follow up later", self.follow_ups),
        ]

    @property
    def rows(self) -> list[queue.Row]:
        return self.waiting + self.mine + self.colleagues + self.follow_ups


def clinic_list(user: User) -> ClinicList:
    escalated = (
        cases_of(user).filter(escalations__isnull=False, escalations__ended_at=None).order_by(*QUEUE_ORDER)
    )
    unanswered = set(_unanswered(escalated).values_list("pk", flat=True))
    found = ClinicList([], [], [], [])
    for row in queue.rows(list(escalated), user):
        holder = row.escalation.clinician if row.escalation else None
        if row.case.state == State.WATCHED:
            found.follow_ups.append(row)
        elif holder is None or row.case.pk in unanswered:
            found.waiting.append(row)
        else:
            (found.mine if holder == user else found.colleagues).append(row)
    return found


def _unanswered(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.filter(alerts__cause__in=NEEDS_CLINICIAN, alerts__ended_at=None)


def awaits_a_clinician(case: Case) -> bool:
    return _unanswered(Case.objects.filter(pk=case.pk)).exists()


def clinical_record(user: User, case: Case) -> list[ClinicalEntry]:
    """Every clinician's entries about the case's member, across their cases."""
    entries = scoped(ClinicalEntry.objects.filter(case__member=case.member_id), user, "case__forum")
    return list(entries.select_related("by")) if user.is_clinician else []
