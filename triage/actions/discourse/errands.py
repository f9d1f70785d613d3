"""The list of things to ask a forum, and the rate at which it is asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least
from django.utils import timezone

from triage import jobs
from triage.actions.locks import lock_members
from triage.connectors.discourse.api import Api
from triage.connectors.web import Busy
from triage.models import Member
from triage.models.connections import Discourse, Errand, Kind, Urgency

MINUTE = timedelta(minutes=1)
# Discourse allows 60 a minute. Lesser work stops sooner, which leaves room for what cannot wait.
REQUESTS_A_MINUTE = {Urgency.REPLY: 58, Urgency.LIVE: 50, Urgency.RECENT: 38, Urgency.BACKGROUND: 26}


@dataclass(frozen=True)
class GoOn:
    """What a long errand returns after each page, so that more urgent ones can come between."""

    position: int
    urgency: Urgency | None = None


@transaction.atomic
def ask(
    site: Discourse,
    kind: Kind,
    urgency: Urgency,
    subject: int = 0,
    *,
    number: int = 0,
    position: int = 0,
    member: Member | None = None,
) -> None:
    """Adds an errand, or has the same one run again as soon as it can."""
    if member and not lock_members(pk=member.pk, held_until=None):
        return
    errand, is_new = site.errands.get_or_create(
        kind=kind,
        subject=subject,
        number=number,
        defaults={"urgency": urgency, "member": member, "position": position},
    )
    again = Errand.objects.filter(pk=errand.pk)
    if not is_new and not again.update(
        asked=F("asked") + 1, urgency=Least("urgency", int(urgency)), due_at=Least("due_at", timezone.now())
    ):
        # A worker finished it just now, on what it knew before.
        ask(site, kind, urgency, subject, number=number, position=position, member=member)
    if urgency == Urgency.LIVE:
        jobs.wake(jobs.POLL)


def api_of(site: Discourse, urgency: Urgency) -> Api:
    return Api(site.url, site.api_key, site.username, partial(_turn, site, urgency))


@contextmanager
def _turn(site: Discourse, urgency: Urgency) -> Iterator[None]:
    """Counts a request in Postgres, since every process shares the one limit."""
    row = Discourse.objects.filter(pk=site.pk)
    with transaction.atomic():
        counted = row.select_for_update(no_key=True).values_list("requests", "paused_until").first()
        requests, paused_until = counted or ([], None)
        now = timezone.now()
        if paused_until and paused_until > now:
            raise Busy(paused_until - now)
        requests = [at for at in requests if at > now - MINUTE]
        if len(requests) >= REQUESTS_A_MINUTE[urgency]:
            raise Busy(requests[-REQUESTS_A_MINUTE[urgency]] + MINUTE - now)
        row.update(requests=[*requests, now])
    try:
        yield
    except Busy as busy:
        row.update(paused_until=timezone.now() + busy.wait)
        raise
