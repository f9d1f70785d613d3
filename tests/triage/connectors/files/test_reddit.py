import pytest

from tests.files import json_lines
from triage.connectors.files.rows import Fault
from triage.connectors.files.streams import zstd


def item(**fields):
    return {"id": "abc", "author": "ash", "created_utc": 1710451800, "subreddit": "x", **fields}


def test_a_submission_and_a_comment_with_one_id_are_two_posts(read):
    found = read(json_lines(item(title="Help", selftext="&gt; hi &amp;lt;"), item(body="Here", score=-3)))
    assert [(post.id, post.title, post.text) for post in found.posts] == [
        ("t3_abc", "Help", "> hi &lt;"),
        ("t1_abc", "", "Here"),
    ]


def test_the_time_is_a_number_or_a_string_and_edited_a_boolean_or_a_number(read):
    items = [
        item(body="x", created_utc="1710451800", edited=edited) for edited in (False, True, 1710451900.0)
    ]
    posts = read(json_lines(item(body="x"), *items)).posts
    assert {post.created_at.timestamp() for post in posts} == {1710451800}
    assert [post.edited_at and post.edited_at.timestamp() for post in posts] == [None, None, None, 1710451900]


@pytest.mark.parametrize("gone", [None, "[deleted]", "[removed]"])
def test_a_text_that_is_gone_is_not_kept_but_its_title_is(read, gone):
    found = read(json_lines(item(body=gone), item(), item(title="Goodbye", selftext=gone)))
    assert found.faults == {1: Fault.NO_TEXT, 2: Fault.NO_TEXT}
    assert [(post.title, post.text) for post in found.posts] == [("Goodbye", "")]


def test_the_author_deleted_is_nobody(read):
    assert read(json_lines(item(author="[deleted]", body="x"))).faults == {1: Fault.NO_AUTHOR}


def test_a_dump_with_a_window_of_2_gb_is_read(read):
    packer = zstd.ZstdCompressor()
    packed = bytearray(packer.compress(json_lines(item(body="packed")).encode()) + packer.flush())
    # The frame's window descriptor. Setting it costs less than packing with such a window.
    packed[5] = (31 - 10) << 3
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(packed)
    assert read(bytes(packed)).texts == ["packed"]
