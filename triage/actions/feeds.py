"""Pages when a forum's feed falls silent, whichever way its posts come in."""

from datetime import UTC, datetime

from django.core.cache import cache
from django.db import transaction
from django.db.models import Max
from django.db.models.functions import TruncMinute
from django.utils import timezone

from triage.actions import alerts, audit
from triage.models import Cause, Event, Forum, Revision, User
from triage.models.connections import Arrival, Hush
from triage.selectors import feeds

_READ_UP_TO = "feeds.revision"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Ids are not committed in order, so the last few are read again.
OVERLAP = 2000


def note_arrivals() -> None:
    """Reads only the revisions that are new since the last time, so intake has nothing to do for this."""
    newest = Revision.objects.aggregate(newest=Max("pk"))["newest"] or 0
    oldest = timezone.now() - feeds.REMEMBERED
    new = Revision.objects.filter(
        pk__gt=cache.get(_READ_UP_TO, 0) - OVERLAP, live=True, received_at__gt=oldest
    )
    minutes = new.values_list("post__forum", TruncMinute("received_at")).distinct()
    slots = {(forum, at - (at - _EPOCH) % feeds.SLOT) for forum, at in minutes}
    Arrival.objects.bulk_create([Arrival(forum_id=f, slot=slot) for f, slot in slots], ignore_conflicts=True)
    Arrival.objects.filter(slot__lt=oldest).delete()
    cache.set(_READ_UP_TO, newest, None)


def page_silent_feeds() -> None:
    forums = feeds.silent_forums() | feeds.unanswering_forums()
    alerts.keep_raised(Cause.FEED_SILENT, {(forum, None): None for forum in forums})


@transaction.atomic
def expect_silence(*, forum: Forum, actor: User) -> None:
    """Stops the paging for a holiday or a closed forum, until its next post."""
    if last := feeds.last_arrival(forum):
        Hush.objects.update_or_create(forum=forum, defaults={"after": last})
        audit.record(Event.FORUM_CHANGED, actor=actor, forum=forum, silence_expected=True)
