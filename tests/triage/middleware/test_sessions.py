from django.contrib.sessions.models import Session
from django.test import Client

from tests.signing_in import audited, is_in, sign_in
from triage.models import Event

POLL = {"HX-Request": "true"}
IDLE_POLL = POLL | {"Lantern-Idle": "1"}


def test_idle_polls_do_not_keep_a_sign_in_and_the_page_reloads_when_it_ends(moderator, signed_in, wait):
    client = signed_in(moderator)
    wait(minutes=29)
    assert "HX-Refresh" not in client.get("/queue/rows/", headers=IDLE_POLL)
    wait(minutes=2)
    reply = client.get("/queue/rows/", headers=IDLE_POLL)
    assert (reply["HX-Refresh"], reply.content) == ("true", b"")
    assert "had not been used" in client.get("/queue/", follow=True).text
    assert audited(Event.SIGNED_OUT) == [{"why": "idle"}]


def test_use_keeps_a_sign_in_until_its_time_limit(moderator, signed_in, wait, settings):
    settings.SESSION_LIMIT_SECONDS = 2 * 3600
    client = signed_in(moderator)
    for _ in range(4):
        wait(minutes=25)
        assert "HX-Refresh" not in client.get("/status/", headers=POLL)
    wait(minutes=25)
    assert not is_in(client)
    assert audited(Event.SIGNED_OUT) == [{"why": "time_limit"}]


def test_a_session_is_not_written_on_every_request(moderator, signed_in, wait):
    client = signed_in(moderator)
    written = []
    for _ in range(10):
        wait(seconds=4)
        written.append("sessionid" in client.get("/status/", headers=POLL).cookies)
    assert sum(written) == 1


def test_expired_sessions_are_removed_at_a_sign_in(moderator, signed_in, wait):
    signed_in(moderator)
    wait(days=1)
    sign_in(Client(), "mo")
    assert Session.objects.count() == 1
