"""Raises pages and moves them up the rota. Sending is in `deliveries`."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage import jobs
from triage.actions import audit
from triage.models import Alert, Case, Cause, Channel, Delivery, Event, Forum, Route, Site, User
from triage.models.alerts import NOTICES
from triage.selectors import rota


@transaction.atomic
def raise_alert(
    cause: Cause, *, forum: Forum | None = None, case: Case | None = None, first_to: User | None = None
) -> Alert:
    """Pages for this cause, unless a page for it is still waiting to be acknowledged."""
    forum = case.forum if case else forum
    same = Alert.objects.filter(cause=cause, forum=forum, case=case, ended_at=None)
    if waiting := same.filter(acknowledged_at=None, first_to=first_to).first():
        return waiting
    end_alerts(same)
    alert = Alert.objects.create(cause=cause, forum=forum, case=case, first_to=first_to)
    audit.record(Event.PAGE_RAISED, forum=forum, case=case, cause=cause, alert=alert.pk)
    _page_next_step(alert)
    return alert


def end_alerts(alerts: QuerySet[Alert]) -> None:
    alerts.filter(ended_at=None).update(ended_at=timezone.now(), next_step_at=None)


def mark_acknowledged(alerts: QuerySet[Alert], user: User) -> None:
    now = timezone.now()
    for alert in alerts.filter(acknowledged_at=None, ended_at=None).select_for_update(no_key=True):
        alert.acknowledged_at, alert.acknowledged_by, alert.next_step_at = now, user, None
        alert.ended_at = now if alert.cause in NOTICES else None
        alert.save()
        audit.record(Event.PAGE_ACKNOWLEDGED, actor=user, forum=alert.forum, case=alert.case, alert=alert.pk)


Subject = tuple[int | None, int | None]
"""A forum's id and a case's id."""


def keep_raised(cause: Cause, subjects: Mapping[Subject, int | None]) -> None:
    """Makes the live pages for a cause match its present subjects, each with the id of whom to page first."""
    live = Alert.objects.filter(cause=cause, ended_at=None)
    raised = {(forum, case): pk for pk, forum, case in live.values_list("pk", "forum", "case")}
    if over := [pk for subject, pk in raised.items() if subject not in subjects]:
        end_alerts(live.filter(pk__in=over))
    for forum_id, case_id in subjects.keys() - raised.keys():
        with transaction.atomic():
            # The lock keeps the case from being erased under its new page.
            cases = Case.objects.select_for_update(no_key=True, skip_locked=True)
            case = cases.filter(pk=case_id).first() if case_id else None
            if case or case_id is None:
                user_id = subjects[forum_id, case_id]
                raise_alert(
                    cause,
                    forum=Forum.objects.get(pk=forum_id) if forum_id else None,
                    case=case,
                    first_to=User.objects.get(pk=user_id) if user_id else None,
                )


def climb() -> None:
    """Moves on each page that was not acknowledged in time, and repeats one whose cause has outlasted it."""
    now = timezone.now()
    live = Alert.objects.filter(ended_at=None)
    due = live.filter(next_step_at__lte=now) | live.filter(acknowledged_at__lte=now - Site.get().time_to_act)
    for pk in due.order_by("pk").values_list("pk", flat=True):
        with transaction.atomic():
            for alert in due.filter(pk=pk).select_for_update(no_key=True, skip_locked=True):
                if alert.acknowledged_at:
                    alert.acknowledged_at = alert.acknowledged_by = None
                    alert.step = -1
                _page_next_step(alert)


def _page_next_step(alert: Alert) -> None:
    """Pages the next step that has someone who can be reached. Those skipped still see it in the app."""
    site, now = Site.get(), timezone.now()
    personal = alert.first_to is not None and alert.cause in (Cause.YOUR_CASE, Cause.TEST)
    last = rota.FIRST_TO if personal else rota.EVERYONE
    # Waiting on the same person twice running would only delay the next one.
    last_round = alert.deliveries.filter(round=alert.round).values_list("user", flat=True)
    just_paged = set(last_round) if alert.step >= rota.FIRST_TO else set()
    alert.round += 1
    paged: set[User] = set()
    deliveries = []
    for step in range(min(alert.step + 1, last), last + 1):
        people = [user for user in rota.people_at(step, alert, now) if user not in paged]
        people = [user for user in people if step == last or user.pk not in just_paged]
        paged.update(people)
        deliveries += [Delivery(user=user, route=Route.APP, sent_at=now) for user in people]
        outside = [
            Delivery(user=user, route=route, channel=channel, due_at=now)
            for user in people
            for route, channel in rota.routes_to(user, site)
        ]
        deliveries += outside
        alert.step = step
        if outside:
            break
    if alert.cause != Cause.YOUR_CASE:
        team = Channel.objects.filter(user=None)
        deliveries += [Delivery(route=Route.APPRISE, channel=channel, due_at=now) for channel in team]

    for delivery in deliveries:
        delivery.alert, delivery.round = alert, alert.round
        # The new attempt takes over from one that is still failing.
        if delivery.due_at and alert.round > 1:
            same = alert.deliveries.filter(user=delivery.user, route=delivery.route, channel=delivery.channel)
            same.update(due_at=None)
    seen_in_app = set(alert.deliveries.filter(route=Route.APP).values_list("user", flat=True))
    Delivery.objects.bulk_create(d for d in deliveries if d.due_at or d.user_id not in seen_in_app)
    alert.next_step_at = None if personal else now + site.time_to_acknowledge
    alert.save()
    jobs.wake(jobs.DELIVER)
