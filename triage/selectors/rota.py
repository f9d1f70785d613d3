"""Who is on call, and who could not be reached if they were paged."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from triage.models import Alert, Channel, Forum, Role, Route, Shift, Site, User
from triage.models.alerts import ROTA_STEPS, WEEKDAYS
from triage.selectors.access import staff_of

FIRST_TO = 0
EVERYONE = len(ROTA_STEPS) + 1
WEEK = timedelta(days=7)


def turns(shift: Shift, start: datetime, end: datetime) -> list[tuple[datetime, datetime]]:
    """The shift's turns that touch a period. They follow the wall clock across changes of summer time."""
    zone = ZoneInfo(shift.time_zone)
    day = start.astimezone(zone).date() - timedelta(days=1)
    day += timedelta(days=(shift.weekday - day.weekday()) % 7)
    found = []
    while (begins := datetime.combine(day, shift.starts, zone).astimezone(UTC)) <= end:
        last_day = day + timedelta(days=shift.ends <= shift.starts)
        if (ends := datetime.combine(last_day, shift.ends, zone).astimezone(UTC)) > start:
            found.append((begins, ends))
        day += WEEK
    return found


def people_at(step: int, alert: Alert, at: datetime) -> list[User]:
    roles = list(Role) if step == FIRST_TO else [Role.CLINICIAN, Role.ADMIN]
    staff = staff_of(alert.forum, *roles).prefetch_related("channels")
    if step == FIRST_TO:
        return list(staff.filter(pk=alert.first_to_id)) if alert.first_to_id else []
    if step == EVERYONE:
        return list(staff)
    on_call = {shift.user_id for shift in Shift.objects.filter(step=step) if turns(shift, at, at)}
    return list(staff.filter(pk__in=on_call)) if on_call else []


def routes_to(user: User, site: Site) -> list[tuple[Route, Channel | None]]:
    email: list[tuple[Route, Channel | None]] = [(Route.EMAIL, None)] if site.smtp_host and user.email else []
    return email + [(Route.APPRISE, channel) for channel in user.channels.all()]


def has_a_channel() -> bool:
    return bool(Site.get().smtp_host) or Channel.objects.exists()


def unreachable_staff() -> list[User]:
    site, staff = Site.get(), staff_of(None, Role.CLINICIAN, Role.ADMIN).prefetch_related("channels")
    return [user for user in staff if not routes_to(user, site)]


@dataclass(frozen=True)
class Gap:
    forum: Forum
    step: str
    start: datetime
    end: datetime


def gaps(now: datetime) -> list[Gap]:
    """When, in the next week, a step of the rota has nobody who can see the forum and be reached.

    The first step is always checked, and a later one if it has any shift.
    """
    site, shifts = Site.get(), list(Shift.objects.all())
    found = []
    for forum in Forum.objects.all():
        staff = staff_of(forum, Role.CLINICIAN, Role.ADMIN).prefetch_related("channels")
        able = {user.pk for user in staff if routes_to(user, site)}
        for step, label in ROTA_STEPS:
            own = [shift for shift in shifts if shift.step == step]
            if own or step == 1:
                covered = [turn for s in own if s.user_id in able for turn in turns(s, now, now + WEEK)]
                found += [Gap(forum, label, *gap) for gap in _uncovered(covered, now, now + WEEK)]
    return found


def _uncovered(
    covered: Iterable[tuple[datetime, datetime]], start: datetime, end: datetime
) -> list[tuple[datetime, datetime]]:
    holes, reached = [], start
    for begins, ends in [*sorted(covered), (end, end)]:
        if begins > reached:
            holes.append((reached, begins))
        reached = max(reached, ends)
    return holes


def forums_without_clinician(forums: Iterable[Forum]) -> list[Forum]:
    return [forum for forum in forums if not staff_of(forum, Role.CLINICIAN).exists()]


def week() -> list[tuple[str, list[list[Shift]]]]:
    """Each step's name, with its shifts on each day of the week."""
    shifts = list(Shift.objects.select_related("user"))
    return [
        (label, [[s for s in shifts if (s.step, s.weekday) == (step, day)] for day, _ in WEEKDAYS])
        for step, label in ROTA_STEPS
    ]
