"""Changes to the settings, the rota and the channels."""

from datetime import time
from typing import Any

from django.db import transaction

from triage.actions import alerts, audit
from triage.models import Alert, Cause, Channel, Event, Forum, Shift, Site, User
from triage.selectors.installation import require_mode


@transaction.atomic
def change_settings(*, actor: User, **values: Any) -> None:
    """The audit row names what changed, and gives the new value only of numbers."""
    site, _ = Site.objects.select_for_update().get_or_create(pk=1)
    changed = {name: value for name, value in values.items() if getattr(site, name) != value}
    if changed:
        Site.objects.filter(pk=1).update(**changed)
        numbers = {name: value for name, value in changed.items() if isinstance(value, int)}
        audit.record(Event.SETTINGS_CHANGED, actor=actor, fields=list(map(audit.Name, changed)), **numbers)


@transaction.atomic
def fix_mode(*, demo: bool) -> None:
    """A database is the demo's or a real one for good, so demo accounts can never reach real posts."""
    site, _ = Site.objects.select_for_update().get_or_create(pk=1)
    if site.demo is None:
        site.demo = demo and not (User.objects.exists() or Forum.objects.exists())
        site.save(update_fields=["demo"])
    require_mode(demo=demo)


@transaction.atomic
def add_shifts(
    *, actor: User, user: User, step: int, weekdays: list[int], starts: time, ends: time, time_zone: str
) -> None:
    for weekday in weekdays:
        Shift.objects.get_or_create(
            user=user, step=step, weekday=weekday, starts=starts, ends=ends, time_zone=time_zone
        )
    audit.record(Event.ROTA_CHANGED, actor=actor, user=user.pk, step=step, added=weekdays)


@transaction.atomic
def remove_shift(*, actor: User, shift: Shift) -> None:
    audit.record(
        Event.ROTA_CHANGED, actor=actor, user=shift.user_id, step=shift.step, removed=[shift.weekday]
    )
    shift.delete()


@transaction.atomic
def add_channel(*, actor: User, label: str, user: User | None, url: str) -> None:
    channel = Channel.objects.create(label=label, user=user, url=url)
    audit.record(Event.CHANNEL_CHANGED, actor=actor, added=channel.pk, user=channel.user_id)


@transaction.atomic
def remove_channel(*, actor: User, channel: Channel) -> None:
    audit.record(Event.CHANNEL_CHANGED, actor=actor, removed=channel.pk, user=channel.user_id)
    channel.delete()


@transaction.atomic
def send_test_page(*, to: User | None) -> Alert:
    """To one person and the team's channels, or with no person, up the rota like a real page."""
    alerts.end_alerts(Alert.objects.filter(cause=Cause.TEST))
    return alerts.raise_alert(Cause.TEST, first_to=to)
