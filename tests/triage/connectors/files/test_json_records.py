import json

import pytest

from tests.files import AT, json_lines
from triage.connectors.files import json_records
from triage.connectors.files.rows import Fault
from triage.errors import Refused


def record(number, **fields):
    return {"id": number, "member": "ash", "text": "words", "created_at": AT, **fields}


def test_a_bad_line_is_reported_and_the_rest_are_kept(read):
    bad = '{"id": 2, "te\n\n[1]\n{"a": ' + "[" * 100_000 + "\n"
    found = read(json_lines(record(1)) + bad + json_lines(record(3, text=None), record(4, text="\ud83d")))
    assert found.ids == ["1", "4"]
    assert found.faults == {2: Fault.NOT_JSON, 4: Fault.NOT_JSON, 5: Fault.TOO_DEEP, 6: Fault.NO_TEXT}


def test_a_field_that_first_appears_late_is_read(read):
    found = read(json_lines(*map(record, range(json_records.SAMPLE)), record("last", Title="Goodbye")))
    assert found.posts[-1].title == "Goodbye"


def test_a_record_without_the_member_never_falls_back_on_another_key(read):
    late = {"id": "x", "author": "someone", "text": "words", "created_at": AT}
    assert list(read(json_lines(record(1), late)).faults.values()) == [Fault.BAD_MEMBER]


@pytest.mark.parametrize("wrap", [lambda posts: posts, lambda posts: {"posts": posts}])
def test_an_array_is_read_across_the_ends_of_its_buffer(read, monkeypatch, wrap):
    monkeypatch.setattr(json_records, "LONGEST_RECORD", 200)
    assert read(json.dumps(wrap(list(map(record, range(50)))), indent=1)).ids == list(map(str, range(50)))


def test_an_array_that_is_cut_short_is_refused(read):
    with pytest.raises(Refused, match="Entry 2 is cut short"):
        read(json.dumps([record(1), record(2)])[:-9])


def test_deep_nesting_is_refused(read):
    with pytest.raises(Refused, match="nested too deeply"):
        read("[" * 100_000)


def test_a_title_is_kept_where_the_text_is_null(read):
    found = read(json_lines(record(1, text=None, title="Goodbye"), record(2, text=None, title=None)))
    assert [(post.title, post.text) for post in found.posts] == [("Goodbye", "")]
