"""One person works on a case at a time, and a claim lapses when they stop."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.actions import audit, blind_reviews, concerns, escalation
from triage.actions.locks import lock_case
from triage.errors import AlreadyClaimed, Refused
from triage.models import Case, Cause, Escalation, Event, State, User
from triage.selectors.access import forums_of
from triage.selectors.queue import Filters, queue

CLAIM_TIME = timedelta(minutes=10)


def take_claim(case: Case, user: User) -> None:
    """The caller holds the case's lock."""
    if case.state != State.QUEUED:
        raise Refused("This case has left the queue: someone has decided on it.")
    if case.claimant not in (None, user):
        raise AlreadyClaimed(f"{case.claimant} is working on this case.")
    if case.claimant is None:
        audit.record(Event.CASE_CLAIMED, actor=user, case=case)
    case.claimed_by, case.claim_expires_at = user, timezone.now() + CLAIM_TIME
    case.save(update_fields=["claimed_by", "claim_expires_at"])


def claim_case(*, case: Case, user: User) -> None:
    """Raises AlreadyClaimed while a colleague's claim is live. Gives up the user's other claim."""
    with transaction.atomic():
        take_claim(lock_case(case), user)
    _release(user.claims.exclude(pk=case.pk), user)


def claim_next(*, user: User, filters: Filters) -> Case | None:
    """Claims the top free case that the user has not passed, or now and then a blind review."""
    concerns.surface_waiting_posts(limit=200)
    now = timezone.now()
    free = queue(user, filters).exclude(claim_expires_at__gt=now).exclude(passed_by__contains=[user.pk])
    case = blind_reviews.take_turn(user=user, filters=filters, free=free)
    while case := case or free.first():
        try:
            claim_case(case=case, user=user)
        except Refused:
            free = free.exclude(pk=case.pk)
            case = None
        else:
            return case
    return None


def renew_claim(*, case: Case, user: User) -> None:
    now = timezone.now()
    user.claims.filter(pk=case.pk, claim_expires_at__gt=now).update(claim_expires_at=now + CLAIM_TIME)


def release_claim(*, case: Case, user: User) -> None:
    _release(user.claims.filter(pk=case.pk), user)


def _release(claims: QuerySet[Case], actor: User | None) -> None:
    for case in claims:
        with transaction.atomic():
            if claims.filter(pk=case.pk).update(claimed_by=None, claim_expires_at=None):
                audit.record(Event.CASE_RELEASED, actor=actor, case=case)


@transaction.atomic
def free_lost_work(*, user: User, actor: User | None) -> None:
    """After a change to an account: frees the claims that it can no longer work, and pages for its cases."""
    kept = forums_of(user) if user.is_active and not user.is_admin else forums_of(user).none()
    held = Escalation.objects.filter(clinician=user, ended_at=None).select_related("case__forum")
    for each in held.order_by("case__member"):
        if not (user.is_clinician and kept.filter(pk=each.case.forum_id).exists()):
            case = lock_case(each.case)
            Escalation.objects.filter(pk=each.pk).update(clinician=None, action_due_at=None)
            # A follow-up keeps its date, and pages the rota then.
            if case.state == State.ESCALATED:
                escalation.call_clinician(case, Cause.HANDED_OVER)
    _release(user.claims.exclude(forum__in=kept), actor)
