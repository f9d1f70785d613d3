import bz2
import gzip
import lzma

import pytest

from tests.files import table, zipped
from triage.connectors.files import streams
from triage.connectors.files.options import Unsettled
from triage.errors import Refused

PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    streams.zstd.compress,
    lambda data: zipped({"a.csv": data}),
]
POSTS = table(*((number, "ash", "x") for number in range(200))).encode()


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_file_is_read_and_one_that_is_cut_short_is_refused(read, pack):
    assert len(read(pack(POSTS)).posts) == 200
    with pytest.raises(Refused, match="damaged or cut short"):
        read(pack(POSTS)[:-30])


@pytest.mark.parametrize("pack", PACKERS)
def test_a_file_that_unpacks_past_the_limit_is_refused(read, pack, monkeypatch):
    monkeypatch.setattr(streams, "ALWAYS_UNPACKED", 1000)
    with pytest.raises(Refused, match="unpacks to more than"):
        read(pack(POSTS + b" " * 1_000_000))


def test_a_line_over_the_limit_is_refused(read):
    with pytest.raises(Refused, match="Line 2 is over the limit"):
        read(table((1, "ash", "x" * streams.LONGEST_RECORD)))


def test_an_encoding_is_asked_for_and_never_guessed(read):
    content = POSTS * 3 + "9,ash,café,2024-03-14T09:30Z\n".encode("cp1252")
    with pytest.raises(Unsettled, match="Line 604 is not UTF-8"):
        read(content)
    assert read(content, encoding="cp1252").texts[-1] == "café"
    assert read(content, encoding="utf8").texts[-1] == "caf\ufffd"
    with pytest.raises(Refused, match="no encoding called"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xd0\xcf\x11\xe0 and so on", r"old \.xls"),
        (zipped({"a.csv": POSTS, "b.csv": POSTS}), "This zip file is not"),
        ("Just some notes.\n", "No header"),
    ],
)
def test_another_kind_of_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)


def test_a_member_cannot_be_forced_on_a_table(read):
    with pytest.raises(Refused, match="names its own members"):
        read(POSTS, member="bo")
