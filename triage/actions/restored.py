"""Brings a database that was rolled back, by whatever means, into line with the ledger."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from triage.actions import consent, erasure, links
from triage.connectors import ledger
from triage.models import Member


def erase_again() -> int:
    """Returns how many members went.

    Replaying withdrawals alone would hold any case that was urgent at the time of the backup for 72 hours,
    although its member may be long gone.
    """
    withdrawn, kept_until = ledger.erasures(), ledger.kept_until()
    named = Member.objects.filter(key__in=withdrawn)
    back = [member.key for member in named.all() if member.consent_at <= withdrawn[member.key]]
    noted = {key: kept_until[key] for key in back if key in kept_until}
    for key, until in noted.items():
        if until <= timezone.now():
            _erase(key, withdrawn[key], until)
    consent.replay_ledger()
    for key, until in noted.items():
        # A hold that is still running ends when it would have.
        if until > timezone.now() and named.filter(key=key, held_until__gt=until).update(held_until=until):
            ledger.note_kept_until(key, until)
    return len(back) - Member.objects.filter(key__in=back).count()


@transaction.atomic
def _erase(key: str, withdrawn_at: datetime, gone_at: datetime) -> None:
    for member in links.lock_people(key=key):
        # A hold that has merely run out is left to the timers, which raise its alarm.
        if (
            member.key == key
            and member.consent_at <= min(withdrawn_at, gone_at)
            and member.held_until != gone_at
        ):
            links.part(member, None)
            erasure.erase_member(member)
