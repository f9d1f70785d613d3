"""What the passing of time sets off. Every deadline is in Postgres, so none is lost in a restart."""

from django.utils import timezone

from triage.actions import alerts, concerns, consent
from triage.connectors import paging
from triage.models import Case, Cause, Escalation, Site
from triage.selectors import health

# Keeps one run short behind a long backlog, so that pages are not held up.
SURFACE_AT_ONCE = 200


def page_overdue_cases() -> None:
    overdue = Case.objects.queued().filter(deadline__lte=timezone.now()).order_by()
    severe = overdue.filter(band=1).values_list("forum", "pk")
    alerts.keep_raised(Cause.SEVERE_OVERDUE, dict.fromkeys(severe))
    forums = overdue.filter(band=2).values_list("forum", flat=True).distinct()
    alerts.keep_raised(Cause.URGENT_OVERDUE, {(forum, None): None for forum in forums})


def page_idle_escalations() -> None:
    idle = Escalation.objects.filter(ended_at=None, action_due_at__lte=timezone.now())
    rows = idle.values_list("case__forum", "case", "clinician")
    alerts.keep_raised(Cause.NO_ACTION, {(forum, case): clinician for forum, case, clinician in rows})


def page_stalled_scorer() -> None:
    alerts.keep_raised(Cause.SCORER_STALLED, {(None, None): None} if health.scorer_is_stalled() else {})


def surface_some_waiting_posts() -> None:
    concerns.surface_waiting_posts(SURFACE_AT_ONCE)


STEPS = (
    alerts.climb,
    page_overdue_cases,
    page_idle_escalations,
    page_stalled_scorer,
    consent.end_expired_holds,
    concerns.end_due_watches,
    surface_some_waiting_posts,
)


def ping_dead_man() -> None:
    if (url := Site.get().dead_man_url) and health.check().timers:
        paging.ping(url)
