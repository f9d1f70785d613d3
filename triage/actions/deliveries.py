"""Sends pages. A delivery is marked as sent only after it was, so it happens at least once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from triage import jobs
from triage.connectors import paging
from triage.logs import describe
from triage.models import Alert, Delivery, Route, Site
from triage.selectors import rota

LEASE = timedelta(seconds=45)
FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=5)


@transaction.atomic
def lease_deliveries(limit: int) -> list[int]:
    now = timezone.now()
    due = Delivery.objects.filter(due_at__lte=now)
    answered = due.exclude(alert__acknowledged_at=None, alert__ended_at=None)
    Delivery.objects.filter(pk__in=list(answered.values_list("pk", flat=True))).update(due_at=None)
    # First attempts go ahead of retries, so that a dead channel cannot hold up a new page.
    waiting = due.order_by("attempts", "due_at").select_for_update(skip_locked=True)
    ids = list(waiting.values_list("pk", flat=True)[:limit])
    Delivery.objects.filter(pk__in=ids).update(due_at=now + LEASE, attempts=F("attempts") + 1)
    return ids


def deliver(delivery_id: int) -> None:
    row = Delivery.objects.filter(pk=delivery_id)
    for delivery in row.select_related("alert"):
        try:
            _send(delivery)
        except Exception as error:
            reason = (
                str(error) if isinstance(error, paging.NotDelivered) else f"Lantern hit {describe(error)}."
            )
            wait = min(FIRST_RETRY * 2 ** min(delivery.attempts - 1, 10), LONGEST_RETRY)
            row.update(error=reason[:200])
            row.exclude(due_at=None).update(due_at=timezone.now() + wait)
            _skip_step_if_unreached(delivery)
        else:
            row.update(sent_at=timezone.now(), due_at=None, error="")


def _send(delivery: Delivery) -> None:
    cause = delivery.alert.get_cause_display()
    link = settings.SITE_URL + reverse("page", args=[delivery.alert_id])
    subject, body = f"Lantern: {cause}", f"{cause}.\n\nSign in to acknowledge: {link}"
    if delivery.channel:
        paging.send_to_channel(delivery.channel.url, subject, body)
    elif delivery.user:
        paging.send_email(Site.get(), delivery.user.email, subject, body)


def _skip_step_if_unreached(failed: Delivery) -> None:
    same_round = Delivery.objects.filter(alert=failed.alert_id, round=failed.round)
    if not same_round.filter(user__isnull=False, error="").exclude(route=Route.APP).exists():
        climbing = Alert.objects.filter(pk=failed.alert_id, round=failed.round, step__lt=rota.EVERYONE)
        if climbing.exclude(next_step_at=None).update(next_step_at=timezone.now()):
            jobs.wake(jobs.DEADLINES)
