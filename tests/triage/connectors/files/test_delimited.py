import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files import AT, HEADER, table
from triage.connectors.files import delimited
from triage.connectors.files.options import Unsettled
from triage.connectors.files.rows import Fault
from triage.errors import Refused
from triage.incoming import IncomingPost

CLEAN = f"{HEADER}1,José,Tired; sad,{AT}\n"
SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": f'id;member;text;created_at\r\n1;José;"Tired; sad";{AT}\r\n',
    "old Mac": CLEAN.replace("\n", "\r"),
    "separator line": "sep=,\n" + CLEAN,
    "title rows": "Forum export,,,\nMade,2024-04-01\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": f",id,member,text,created_at,,\n,1,José,Tired; sad,{AT},,\n",
    "usual names": f"Created At,Body,Post ID,UserName\n{AT},Tired; sad,1,José\n",
    "separator line, semicolons": f'sep=;\r\nid;member;text;created_at\r\n1;José;"Tired; sad";{AT}\r\n',
    "spaces": f'id, member, text, created_at\n1.0, José , "Tired; sad", {AT}',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    found = read(content)
    assert found.posts == [IncomingPost("1", "José", "Tired; sad", datetime(2024, 3, 14, 9, 30, tzinfo=UTC))]
    assert not found.faults


@given(
    texts=st.lists(st.text(' ab,;"\t\r\n|é😔\0\u2028'), min_size=1, max_size=5),
    delimiter=st.sampled_from(delimited.DELIMITERS),
)
def test_any_text_that_a_csv_writer_saves_comes_back(read, texts, delimiter):
    saved = io.StringIO()
    rows = [(number, "ash", text, AT) for number, text in enumerate(texts)]
    csv.writer(saved, delimiter=delimiter).writerows([HEADER.strip().split(","), *rows])
    assert read(saved.getvalue()).texts == texts


def test_a_bad_row_is_reported_by_its_line_and_the_rest_are_kept(read):
    rows = [
        (1, "ash", '"two\nlines"'),
        (2, "", "x"),
        (3, "ash", "x", "soon"),
        (4, "ash", "x,y"),
        ("", "ash", "x"),
    ]
    found = read("Title\n" + table(*rows, ("1.23457E+18", "ash", "x"), (6, "ash", "fine")) + "7,ash\n")
    assert found.ids == ["1", "6"]
    assert found.faults == {
        5: Fault.BAD_MEMBER,
        6: Fault.BAD_DATE,
        7: Fault.EXTRA_CELLS,
        8: Fault.BAD_ID,
        9: Fault.ROUNDED_ID,
        11: Fault.NO_TEXT,
    }


@pytest.mark.parametrize("later", ["plain", '"quoted, properly"', '"two\nlines"', '""'])
def test_an_unclosed_quote_costs_its_own_row_alone(read, later):
    found = read(table((1, "ash", '"never closed'), (2, "bo", "next"), (3, "cy", later), (4, "di", "last")))
    assert found.ids == ["2", "3", "4"]
    assert found.faults == {2: Fault.BROKEN_QUOTE}


@pytest.mark.parametrize(
    "content",
    [
        table((1, "ash", '"open'), (2, "bo", "private"), (3, "cy", 'I am 5 foot 2"'), (4, "di", "last")),
        f'id,member,created_at,text\n1,ash,{AT},"open\n2,bo,{AT},private\n3,cy,{AT},2"\n4,di,{AT},last\n',
    ],
)
def test_rows_that_two_stray_quotes_join_are_never_kept_as_one_members_post(read, content):
    found = read(content)
    assert found.texts == ["last"]
    assert found.faults == dict.fromkeys([2, 3, 4], Fault.JOINED_ROWS)


def test_an_unclosed_quote_is_given_up_at_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_RECORD", 200)
    found = read(table((0, "ash", '"open'), *((number, "bo", "x") for number in range(1, 50))))
    assert len(found.posts) == 49


def test_endless_unclosed_quotes_are_refused_and_not_read_over_and_over(read, monkeypatch):
    monkeypatch.setattr(delimited, "MOST_READ_AGAIN", 10_000)
    with pytest.raises(Refused, match="too many unclosed quotes"):
        read(HEADER + 'a","b\n' * 500)


def test_a_quote_is_a_character_in_tsv_that_has_no_quoting(read):
    content = table((1, "ash", '"Cheer up" they said'), (2, "bo", '"so'), (3, "cy", "x")).replace(",", "\t")
    assert read(content).texts == ['"Cheer up" they said', '"so', "x"]


def test_unknown_columns_are_asked_for_and_can_be_mapped(read):
    content = f"Export\nnr;wer;was;wann\n1;ash;hallo;{AT}\n"
    with pytest.raises(Unsettled) as unsettled:
        read(content)
    asked = [question for question in unsettled.value.questions if question.reason]
    assert [q.option for q in asked] == ["column_id", "column_member", "column_text", "column_created_at"]
    assert [name for name, _ in asked[0].choices] == ["nr", "wer", "was", "wann"]
    mapping = {"id": "nr", "member": "WER", "text": "was", "created_at": "wann"}
    assert read(content, columns=mapping).texts == ["hallo"]


def test_two_columns_that_could_be_the_member_are_a_question(read):
    content = f"id,user_id,username,text,date\n1,7,ash,x,{AT}\n"
    with pytest.raises(Unsettled, match="“user_id” or “username”"):
        read(content)
    assert read(content, columns={"member": "username"}).posts[0].member == "ash"


def test_a_file_with_no_header_is_refused_without_showing_its_words(read):
    with pytest.raises(Refused, match="No header") as refusal:
        read(f'a1,ash,private,{AT}\na2,bo,"private\nprivate, and, so, on",{AT}\n')
    assert not isinstance(refusal.value, Unsettled)


def test_a_repeated_column_is_refused(read):
    with pytest.raises(Refused, match="Two columns are called “text”"):
        read(f"id,member,text,text,created_at\n1,ash,a,b,{AT}\n")


@pytest.mark.parametrize(
    ("day", "clock", "expected"),
    [
        ("2024-03-14", "21:30:05", "2024-03-14T21:30:05+00:00"),
        ("14/03/2024", "9:30 PM", "2024-03-14T21:30:00+00:00"),
        ("14 March 2024", "9 pm", "2024-03-14T21:00:00+00:00"),
        ("2024-03-14", "21.30", "2024-03-14T21:30:00+00:00"),
        ("45365", "21:30+01:00", "2024-03-14T21:30:00+01:00"),
        ("2024-03-14", "", "2024-03-14T00:00:00+00:00"),
        ("2024-03-14", "12", "2024-03-14T00:00:00+00:00"),
        (AT, "21:30", "2024-03-14T09:30:00+00:00"),
    ],
)
@pytest.mark.parametrize("columns", [{}, {"created_at": "Date"}])
def test_a_time_of_day_in_its_own_column_is_joined_to_the_day(read, day, clock, expected, columns):
    found = read(f"id,member,text,Date,Time\n1,ash,x,{day},{clock}\n", time_zone="UTC", columns=columns)
    assert found.posts[0].created_at.isoformat() == expected


@pytest.mark.parametrize("encoding", ["", "utf-16"])
def test_excels_plain_csv_is_read_once_its_encoding_is_given(read, encoding):
    content = CLEAN.encode("cp1252")
    with pytest.raises(Unsettled, match="is not UTF"):
        read(content, encoding=encoding)
    assert read(content, encoding="cp1252").posts[0].member == "José"
