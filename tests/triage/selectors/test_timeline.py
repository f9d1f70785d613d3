from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from tests.factories import grant, score_all, send
from tests.members import catch_up, write
from triage.selectors import timeline


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/New_York"])
@pytest.mark.parametrize(
    ("age", "unit"), [(20, "day"), (200, "week"), (900, "month"), (3000, "quarter"), (9000, "year")]
)
def test_every_post_is_in_one_period_and_no_period_is_left_out(forum, zone, age, unit):
    ash = write(forum, ("LOW", age), ("fine", age / 2), "fine")
    catch_up()
    with timezone.override(zone):
        found = timeline.timeline([ash])
    assert (found.unit, found.counts["level low"][0], found.counts["level none"][-1]) == (unit, 1, 1)
    assert sum(map(sum, found.counts.values())) == 3
    assert all(timeline.after(start, unit) == following for start, following in pairwise(found.starts))


def test_a_post_is_answered_by_another_s_reply_or_next_post_in_its_thread_within_two_days(forum, other_forum):
    ash, now = write(forum), timezone.now()
    grant(forum, "birch"), grant(other_forum, "birch")
    answers = {
        10: (forum, "birch", 1, {"reply_to": "10"}),
        11: (forum, "birch", 1, {"thread": "11"}),
        12: (forum, "birch", 60, {"reply_to": "12"}),
        13: (forum, "ash", 1, {"reply_to": "13"}),
        14: (forum, "birch", -1, {"thread": "14"}),
        15: (forum, "birch", 1, {"thread": "15", "reply_to": "someone else's"}),
        16: (other_forum, "birch", 1, {"thread": "16", "reply_to": "16"}),
    }
    for ago, (where, who, hours, fields) in answers.items():
        at = now - timedelta(days=ago, hours=12)
        send(forum, "fine", id=str(ago), thread=str(ago), created_at=at)
        send(where, "fine", who, created_at=at + timedelta(hours=hours), **fields)
    send(forum, "too soon to say", created_at=now)
    score_all()
    catch_up()
    answered = {day.ago: day.answered for day in timeline.days_of(ash, now)}
    assert answered == {0: None, 10: True, 11: True, **dict.fromkeys(range(12, 17), False)}


@pytest.mark.parametrize(("hours", "timed"), [((23, 0), False), ((9, 15), True)])
def test_dates_that_came_without_a_time_give_no_hours(forum, hours, timed):
    ash, now = write(forum), timezone.now()
    for ago, hour in enumerate(hours, 3):
        at = (now - timedelta(days=10 * ago)).replace(hour=hour, minute=0, second=0, microsecond=0)
        send(forum, "fine", created_at=at)
    score_all()
    catch_up()
    assert [bool(day.hours) for day in timeline.days_of(ash, now)] == [timed] * 2
