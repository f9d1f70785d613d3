from datetime import timedelta

from django.utils import timezone

from tests.factories import grant, send
from tests.forums.loopback import OUTAGE
from triage import jobs
from triage.actions import feeds
from triage.models import Alert, Cause
from triage.models.connections import Arrival
from triage.selectors.feeds import SLOT


def paged():
    feeds.note_arrivals()
    feeds.page_silent_feeds()
    return list(Alert.objects.filter(cause=Cause.FEED_SILENT, ended_at=None).values_list("forum", flat=True))


def make_busy(forum):
    now = timezone.now()
    Arrival.objects.bulk_create(Arrival(forum=forum, slot=now - n * SLOT) for n in range(1, 10 * 144))


def test_a_busy_api_forum_that_falls_silent_pages_until_a_live_post_arrives(forum, other_forum, wait):
    make_busy(forum)
    grant(forum)
    assert paged() == []
    wait(hours=3)
    assert paged() == [forum.pk]
    send(forum, "imported", created_at=timezone.now() - timedelta(days=100))
    assert paged() == [forum.pk]
    send(forum, "hello")
    assert paged() == []


def test_an_expected_silence_pages_nobody_but_the_next_one_does(forum, admin, wait):
    make_busy(forum)
    grant(forum)
    wait(hours=3)
    feeds.expect_silence(forum=forum, actor=admin)
    assert paged() == []
    send(forum, "hello")
    wait(hours=3)
    assert paged() == [forum.pk]


def test_a_discourse_site_that_cannot_be_polled_pages_after_a_quarter_of_an_hour(discourse, wait):
    discourse.fail(OUTAGE)
    for minute in range(17):
        jobs.worked(jobs.FEEDS)
        discourse.work()
        assert minute > 13 or paged() == []
        wait(minutes=1)
    assert paged() == [discourse.forum.pk]
    discourse.recover()
    discourse.work()
    assert paged() == []
