"""The audit log, as an admin may see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from triage.models import AuditEntry, Event, Forum, User
from triage.selectors.access import forums_of, scoped
from triage.selectors.compiled import Slot, among, compiled
from triage.selectors.keyset import NEWEST_FIRST

EXPORT_BATCH = 2000


@dataclass(frozen=True)
class Filters:
    event: str | None = None
    person: User | None = None
    forum: Forum | None = None
    case: int | None = None
    member: int | None = None
    first_day: date | None = None
    last_day: date | None = None


def entries_of(user: User) -> QuerySet[AuditEntry]:
    """Rows of no forum, such as sign-ins and settings, are for admins of every forum."""
    return scoped(AuditEntry.objects.all(), user, "forum_id")


def entries(user: User, filters: Filters) -> QuerySet[AuditEntry]:
    zone = timezone.get_current_timezone()
    wanted = {
        "event": filters.event,
        "actor_id": filters.person and filters.person.pk,
        "forum_id": filters.forum and filters.forum.pk,
        "case_id": filters.case,
        "member_id": filters.member,
        "at__gte": filters.first_day and datetime.combine(filters.first_day, time.min, zone),
        "at__lte": filters.last_day and datetime.combine(filters.last_day, time.max, zone),
    }
    return entries_of(user).filter(**{name: value for name, value in wanted.items() if value})


@compiled
def excerpts_read(user: User, *, cases: Slot, since: Slot) -> QuerySet[AuditEntry, Any]:
    """The revisions of these cases whose excerpts are on the log as read by the user."""
    read = AuditEntry.objects.filter(event=Event.EXCERPT_READ, actor_id=user.pk, at__gte=since)
    return read.filter(among("case_id", cases)).values_list("details__revision", flat=True)


def in_batches(rows: QuerySet[AuditEntry]) -> Iterator[list[AuditEntry]]:
    """Newest first. A slow download holds no transaction or cursor open."""
    batch = list(NEWEST_FIRST.sort(rows)[:EXPORT_BATCH])
    while batch:
        yield batch
        batch = list(NEWEST_FIRST.past(rows, (batch[-1].at, batch[-1].pk))[:EXPORT_BATCH])


def people_of(user: User) -> QuerySet[User]:
    """Staff, past or present, who share a forum with this admin."""
    if user.all_forums:
        return User.objects.all()
    return User.objects.filter(Q(all_forums=True) | Q(forums__in=forums_of(user))).distinct()


@dataclass(frozen=True)
class Names:
    """The log holds only ids."""

    people: dict[int | None, str]
    forums: dict[int | None, str]


def names(user: User) -> Names:
    people = User.objects.only("username", "first_name", "last_name")
    return Names({p.pk: str(p) for p in people}, {forum.pk: forum.name for forum in forums_of(user)})
