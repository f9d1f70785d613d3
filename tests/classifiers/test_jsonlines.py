import json
from datetime import UTC, datetime
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.jsonlines import bounded_lines, read_histories, read_posts


def test_a_byte_order_mark_blank_lines_and_windows_endings_read_like_a_clean_file():
    lines = [b'\xef\xbb\xbf{"id": "a", "text": "x"}\r\n', b"\r\n", b'{"id": "b", "title": null, "text": "y"}']
    assert list(read_posts(lines)) == [Post("a", "x"), Post("b", "y")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff", "not UTF-8"),
        (b"[]", "expected an object"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b'{"text": "x"}', '"id"'),
        (b'{"id": "a"}', '"text"'),
        (b'{"id": "a", "text": "x", "title": 3}', '"title"'),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    [error] = read_posts([b"\n", line])
    assert str(error).startswith("line 2: ")
    assert cause in str(error)


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text(), st.binary())
def test_a_post_survives_whatever_the_line_before_it_holds(title, text, junk):
    line = json.dumps({"id": "a", "title": title, "text": text}).encode()
    error, post = read_posts([b"?" + junk, line])
    assert isinstance(error, DataError)
    assert post == Post("a", text, title)


def member(*posts):
    [item] = read_histories([json.dumps({"id": "m", "posts": posts}).encode()])
    return item


def dated(*dates):
    return member(*({"text": "x", "created_at": date} for date in dates))


@pytest.mark.parametrize(
    "date",
    [
        "2024-03-31T21:30:00Z",
        "2024-03-31 23:30+02:00",
        "31/03/2024 21:30",
        "March 31, 2024 9:30 pm",
        1711920600,
    ],
)
def test_a_date_reads_the_same_however_it_is_spelt(date):
    assert dated(date).posts[0].created_at == datetime(2024, 3, 31, 21, 30, tzinfo=UTC)


def test_one_date_settles_the_order_of_the_others_and_a_missing_one_stays_missing():
    first, _, blank, missing = dated("03/04/2024", "25/04/2024", "", None).posts
    assert (first.created_at.month, blank.created_at, missing.created_at) == (4, None, None)


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (dated("03/04/2024"), "could be day-first or month-first"),
        (dated("25/04/2024", "04/25/2024"), "another order"),
        (dated("2024-01-01", "last week"), """posts[1]: "created_at" 'last week' is not a date"""),
        (dated("0001-01-01T00:00+14:00"), "is not a date"),
        (member({"title": "x"}), 'posts[0]: "text"'),
        (member(3), "expected an object"),
        (member({"text": "x", "likes": -1}), '"likes"'),
        (member({"text": "x", "image_scores": [2]}), '"image_scores"'),
    ],
)
def test_a_bad_member_is_refused_with_the_post_and_the_cause(item, cause):
    assert isinstance(item, DataError)
    assert cause in str(item)


def test_a_line_or_a_member_over_the_limit_is_refused_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr("classifiers.jsonlines.MAX_LINE_BYTES", 60)
    monkeypatch.setattr("classifiers.jsonlines.MAX_POSTS", 2)
    file = BytesIO(b" " * 99 + b'x\n{"id": 1, "posts": ["a", "b", "c"]}\n{"id": 2, "posts": []}')
    long, many, fine = read_histories(bounded_lines(file))
    assert "line 1: longer than the limit" in str(long)
    assert "line 2: 3 posts" in str(many)
    assert (fine.id, fine.posts) == (2, ())


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(["created_at", "likes", "is_reply", "image_scores", "title"]), _JSON)
def test_any_value_in_a_post_gives_a_member_or_an_error(name, value):
    item = member({"text": "x", name: value})
    assert isinstance(item, DataError) or item.posts[0].text == "x"
