"""A member's separate choice to let models learn from their posts, ordered by its time as consent is."""

from datetime import datetime
from typing import Literal

from django.db import transaction

from triage.actions import audit, consent, lessons, links
from triage.actions.consent import Consent
from triage.actions.locks import lock_members
from triage.connectors import ledger
from triage.keys import keyed_hash
from triage.models import Event, Forum, Tombstone, Via
from triage.models.members import TrainingConsent

Outcome = Consent | Literal["no_consent"]


@transaction.atomic
def choose(*, forum: Forum, member_id: str, allowed: bool, via: Via, at: datetime | None = None) -> Outcome:
    """On a tie the withdrawal wins. Withdrawing consent as a whole withdraws this too."""
    member_key, at = consent.member_key(forum, member_id), consent.no_later_than_now(at)
    key = keyed_hash("tombstone", f"training {member_key}")
    links.lock_forums([forum.pk])
    member = next(iter(lock_members(key=member_key)), None)
    standing = TrainingConsent.objects.filter(key=key).first()
    if standing and standing.at > at:
        return Consent.SUPERSEDED

    if not allowed:
        if member and standing:
            ledger.add_erasure(key, at)
            lessons.end_training_consent(member, via)
        consent.keep_tombstone(key, at)
        return Consent.WITHDRAWN
    if Tombstone.objects.filter(key__in=[key, member_key], withdrawn_at__gte=at).exists():
        return Consent.SUPERSEDED
    if not (member and member.consents):
        return "no_consent"
    TrainingConsent(member=member, key=key, via=via, at=at).save()
    if not standing:
        audit.record(Event.TRAINING_ALLOWED, member=member, via=via)
    return Consent.GRANTED
