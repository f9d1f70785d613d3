import pytest

from tests.files import AT
from triage.api.schemas import parse_post
from triage.connectors.files.posts import as_post
from triage.connectors.files.rows import Fault, values

IDS = ["a", 7, 0, "x" * 255, "x" * 256, "a\tb", "a\x7f", "a\u200db", "\ud800", "", True, ["a"]]
LINKS = [
    "HTTPS://a.example/b",
    "javascript:alert(1)",
    "http://a b",
    *("http://" + "a" * n for n in (1993, 1994)),
]
COUNTS = [0, "12", -1, 2**31 - 1, 2**31, 1.5, "many"]
CASES = {
    "id": IDS,
    "member": IDS,
    "thread": IDS,
    "url": LINKS,
    "likes": COUNTS,
    "text": ["", None, "\ud800\0", {}],
}


@pytest.mark.parametrize("field", CASES)
def test_a_file_and_the_api_keep_the_same(field):
    for value in CASES[field]:
        raw = {"id": "1", "member": "ash", "text": "x", "created_at": AT, field: value}
        from_file = as_post(values(**raw), "", None)
        assert (None if isinstance(from_file, Fault) else from_file) == parse_post(raw)[0], value


@pytest.mark.parametrize("likes", ["1,200", "1.200", "1\u00a0200", "1200.0", "1.2E+03"])
def test_a_count_is_read_as_a_spreadsheet_writes_it(likes):
    assert as_post(values(id=1, member=2, text="x", created_at=AT, likes=likes), "", None).likes == 1200


@pytest.mark.parametrize(
    "never", ["", "NULL", "\\N", "0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z"]
)
def test_a_post_that_was_never_edited_is_kept(never):
    assert (
        as_post(values(id=1, member=2, text="x", created_at=AT, edited_at=never), "", None).edited_at is None
    )
