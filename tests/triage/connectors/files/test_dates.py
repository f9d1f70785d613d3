from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files import table
from triage.connectors.files import dates
from triage.connectors.files.options import Unsettled
from triage.connectors.files.rows import Fault
from triage.errors import Refused

MOMENT = datetime(2024, 3, 14, 21, 30, tzinfo=UTC)


def dated(*values):
    return table(*((number, "ash", "x", f'"{value}"') for number, value in enumerate(values)))


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-14T21:30:00Z",
        "2024-03-14 23:30:00+02",
        "2024-03-14 21:30:00 UTC",
        "2024/03/14 16:30 -0500",
        "1710451800",
        "1710451800000",
        "1710451800.0",
        "Thu Mar 14 21:30:00 +0000 2024",
        "Thu, 14 Mar 2024 21:30:00 GMT",
        "Thu Mar 14 2024 22:30:00 GMT+0100 (Central European Standard Time)",
        "14 March 2024 23:30 GMT+2",
        "3/14/2024 9:30 PM UTC",
    ],
)
def test_a_time_that_says_its_zone_needs_no_answer(read, value):
    assert read(dated(value)).posts[0].created_at == MOMENT


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-14 22:30",
        "14/03/2024 22:30",
        "14.03.2024, 22.30",
        "3/14/24 10:30\u202fPM",
        "March 14, 2024 at 10:30 pm",
        "14-Mar-24 22:30",
        "Thursday, 14th of March 2024, 22:30",
        "2024-Mar-14 22:30",
        "2024-03-14 22:30:00 CET",
        "45365.9375",
        "20240314223000",
    ],
)
def test_a_time_with_no_sure_zone_is_asked_about(read, value):
    with pytest.raises(Unsettled, match=r"line 2\) has no time zone"):
        read(dated(value))
    assert read(dated(value), time_zone="Europe/Berlin").posts[0].created_at == MOMENT


def test_day_or_month_first_is_asked_with_both_readings(read):
    content = dated("01/01/2024", "03/04/2024")
    with pytest.raises(Unsettled, match=r"“03/04/2024” \(line 3\)") as unsettled:
        read(content)
    order, zone = unsettled.value.questions
    assert [label for _, label in order.choices] == ["Day first: 3 April 2024", "Month first: 4 March 2024"]
    assert zone.option == "time_zone"
    assert read(content, date_order="month-first", time_zone="UTC").posts[1].created_at.month == 3


def test_the_last_row_can_show_the_order_of_the_first(read):
    found = read(dated(*["03/04/2024"] * 3000, "25/04/2024"), time_zone="UTC")
    assert {post.created_at.month for post in found.posts} == {4}


def test_a_short_year_could_come_first(read):
    with pytest.raises(Unsettled, match="day-first or year-first"):
        read(dated("24-03-15"), time_zone="UTC")


def test_an_order_that_the_file_contradicts_is_not_taken(read):
    with pytest.raises(Unsettled, match=r"“25/04/2024” \(line 3\) cannot be month-first"):
        read(dated("03/04/2024", "25/04/2024"), date_order="month-first", time_zone="UTC")


def test_mixed_orders_are_asked_about_and_the_misfits_left_out(read):
    content = dated("25/04/2024", "04/26/2024")
    with pytest.raises(Unsettled, match="different orders"):
        read(content, time_zone="UTC")
    assert read(content, date_order="day-first", time_zone="UTC").faults == {3: Fault.BAD_DATE}


@pytest.mark.parametrize(
    "value", ["March 2024", "14 March", "21:30", "31/31/2024", "1.71045E+09", "7", "nan"]
)
def test_part_of_a_date_is_never_filled_in(value):
    assert dates.read(value, "day-first", UTC) is None


def test_a_file_with_no_readable_date_is_refused(read):
    with pytest.raises(Refused, match="No date can be read, from line 2"):
        read(dated("yesterday"))


def test_an_unknown_zone_is_refused(read):
    with pytest.raises(Refused, match="no time zone called Mars"):
        read(dated("2024-03-14"), time_zone="Mars")


SPELLINGS = {"%d/%m/%Y %H:%M:%S": "day-first", "%m-%d-%y %I:%M:%S %p": "month-first", "%d %b %Y %X": ""}


@given(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), st.sampled_from(list(SPELLINGS)))  # noqa: DTZ001
def test_a_written_date_reads_back(moment, spelling):
    moment = moment.replace(microsecond=0, tzinfo=UTC)
    assert dates.read(moment.strftime(spelling), SPELLINGS[spelling], UTC) == moment


@given(st.lists(st.sampled_from([*"0129/-.:+ TZ", "2024", "Mar", "pm", "GMT", "99"])).map("".join))
def test_no_spelling_raises(text):
    moment = dates.read(text, "day-first", UTC)
    assert moment is None or moment.utcoffset() is not None
