import socket
import threading
from datetime import timedelta

import pytest

from tests.forums.loopback import Loopback
from triage.connectors import web
from triage.errors import Refused


@pytest.fixture
def server():
    with Loopback() as server:
        yield server


def test_a_redirect_is_not_followed(server):
    with Loopback() as elsewhere:
        server.fail((307, "", {"Location": elsewhere.url}))
        assert "follows no redirect" in str(web.request("GET", server.url, {}).unusable())
        assert elsewhere.requests == []


def test_an_answer_over_the_size_limit_is_dropped(server, monkeypatch):
    monkeypatch.setattr(web, "LARGEST_ANSWER", 1000)
    server.fail((200, "x" * 100_000))
    with pytest.raises(web.Unavailable, match="too large"):
        web.request("GET", server.url, {})


def test_a_time_out_leaves_it_open_whether_the_request_took_effect(server, monkeypatch):
    monkeypatch.setattr(web, "ANSWER_SECONDS", 0.05)
    over = threading.Event()
    server.answer = lambda request: over.wait(10) and None
    with pytest.raises(web.Unavailable, match="in time") as raised:
        web.request("POST", server.url, {}, b"{}")
    over.set()
    assert not isinstance(raised.value, web.NotReached)


def test_a_refused_connection_certainly_had_no_effect():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(web.NotReached):
            web.request("POST", f"http://127.0.0.1:{not_listening.getsockname()[1]}", {}, b"{}")


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("soon", 60), ("", 60), ("999999", 3600), ("0", 1)]
)
def test_retry_after_is_obeyed_within_bounds(server, header, seconds):
    server.fail((429, "Slow down", {"Retry-After": header}))
    with pytest.raises(web.Busy) as raised:
        web.request("GET", server.url, {})
    assert raised.value.wait == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "address",
    ["http://forum.example", "ftp://forum.example", "https://", "https://a:b@forum.example", "https://x:y"],
)
def test_an_address_that_is_unencrypted_or_malformed_is_refused(address):
    with pytest.raises(Refused):
        web.checked_address(address)
