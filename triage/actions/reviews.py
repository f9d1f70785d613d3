"""An admin's review of a decision."""

from django.db import transaction

from triage.actions import audit, decisions
from triage.actions.locks import lock_case
from triage.errors import Refused
from triage.models import Case, Decision, Event, Outcome, User
from triage.models.reviews import Finding, Purpose, Review, TextReading
from triage.selectors import reviews


@transaction.atomic
def read_words(*, decision: Decision, user: User, purpose: Purpose, reason: str) -> reviews.Seen:
    case = _lock_consenting(decision)
    if not reason.strip():
        raise Refused("Say why you need to read the member's words.")
    reading = TextReading.objects.create(decision=decision, by=user, purpose=purpose, reason=reason)
    seen = reviews.seen(decision, words=True)
    audit.record(
        Event.DECISION_TEXT_READ,
        actor=user,
        case=case,
        decision=decision.pk,
        reading=reading.pk,
        purpose=purpose,
        revisions=[wording.revision.pk for wording in seen.wordings],
    )
    return seen


@transaction.atomic
def review(*, decision: Decision, user: User, finding: Finding, comment: str = "") -> None:
    case = _lock_consenting(decision)
    if decision.outcome == Outcome.PASS:
        raise Refused("A pass is not reviewed: anyone may pass on a case.")
    if finding == Finding.DISPUTED and not comment.strip():
        raise Refused("Say what you would have done differently.")
    row = Review.objects.create(decision=decision, by=user, finding=finding, comment=comment)
    audit.record(
        Event.DECISION_REVIEWED, actor=user, case=case, decision=decision.pk, review=row.pk, finding=finding
    )


@transaction.atomic
def reopen_disputed(*, decision: Decision, user: User) -> Case:
    _lock_consenting(decision)
    if reviews.finding(decision) != Finding.DISPUTED:
        raise Refused("Mark the decision as disputed before you reopen it.")
    return decisions.reopen(decision=decision, user=user)


def _lock_consenting(decision: Decision) -> Case:
    case = lock_case(decision.case)
    if not case.member.consents:
        raise Refused("This member has withdrawn consent, so only a clinician can see their case.")
    return case
