"""Marks for retraining the models that learnt from posts which they may no longer keep."""

from datetime import datetime

from triage.actions import audit
from triage.actions.locks import lock_members
from triage.models import Event, Member, Via
from triage.models.members import TrainingConsent
from triage.models.registry import Lesson


def end_training_consent(member: Member, via: Via) -> None:
    """The caller holds the member's lock. Their lessons still name them, to keep them out of comparisons."""
    if TrainingConsent.objects.filter(member=member).delete()[0]:
        member.lessons.update(revision=None)
        audit.record(Event.TRAINING_REFUSED, member=member, via=via)


def replay_withdrawal(key: str, at: datetime) -> None:
    """For a line of the ledger, which may be a withdrawal of this consent that a restore has undone."""
    undone = TrainingConsent.objects.filter(key=key, at__lte=at)
    for member in lock_members(pk__in=undone.values("member")):
        end_training_consent(member, Via.LEDGER)


def lose(post_ids: list[int]) -> None:
    """For words that are erased while their revision stays. Deleting it does the same by itself."""
    Lesson.objects.filter(revision__post__in=post_ids).update(revision=None)
