import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.jsonlines import read_posts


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
