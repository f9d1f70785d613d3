import json

import pytest

from tests.files import AT, zipped
from triage.connectors.files.mastodon import PUBLIC
from triage.connectors.files.rows import Fault

ASH = "https://social.example/users/ash"


def toot(**fields):
    note = {"id": f"{ASH}/statuses/1", "content": "<p>Hi</p>", "published": AT, "attributedTo": ASH}
    return {"type": "Create", "object": {**note, "summary": None, "to": [PUBLIC[0]], "cc": [], **fields}}


def outbox(*items):
    return json.dumps({"@context": ["x", {"a": "b"}], "type": "OrderedCollection", "orderedItems": items})


def test_the_content_warning_is_read_and_the_html_becomes_text(read):
    html = "<p>I &lt;3 <a href='x'>#<span>tea</span></a><br />ok</p><blockquote>theirs</blockquote><p>Bye</p>"
    found = read(zipped({"outbox.json": outbox(toot(content=html, summary="suicide")), "likes.json": "{}"}))
    assert found.posts[0].title == "suicide"
    assert found.texts == ["I <3 #tea\nok\n\n[quote]theirs[/quote]\n\nBye"]
    assert found.file.source.owner == (ASH, "ash@social.example", "@ash@social.example")


@pytest.mark.parametrize(
    "to", [[f"{ASH}/followers"], ["https://social.example/users/bo"], [], None, f"{ASH}Public"]
)
def test_direct_and_followers_only_posts_are_left_out(read, to):
    assert read(outbox(toot(to=to))).faults == {1: Fault.NOT_PUBLIC}


def test_an_unlisted_post_is_addressed_to_the_public(read):
    assert read(outbox(toot(to=[f"{ASH}/followers"], cc=[PUBLIC[0]]))).texts == ["Hi"]


def test_boosts_and_other_peoples_posts_are_left_out(read):
    boosts = [{"type": "Announce", "object": "https://elsewhere.example/1"}, {**toot(), "type": "Announce"}]
    found = read(outbox(*boosts, toot(), toot(attributedTo="https://social.example/users/bo")))
    assert found.faults == dict.fromkeys([1, 2, 4], Fault.NOT_THEIRS)
