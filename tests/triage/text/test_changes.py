import random
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from classifiers.contract import EMOTIONS, STRESSOR_CATEGORIES
from triage.text import changes
from triage.text.changes import Day, Shift

NOW = datetime(2027, 1, 15, 12, tzinfo=UTC)


def days(agos, hour=15, marks=(), answered=None):
    return [Day(ago, {hour}, {"level none", *marks}, answered) for ago in agos]


def said(*groups):
    found = changes.notes([day for group in groups for day in group], NOW)
    return found and [note.what for note in found]


LATELY, BEFORE = range(0, 30, 2), range(30, 210, 2)


@given(st.integers(1, 30), st.integers(1, 180), st.data())
def test_the_chance_is_that_of_fisher_s_exact_test(of_lately, of_before, data):
    lately, before = data.draw(st.integers(0, of_lately)), data.draw(st.integers(0, of_before))
    table = [[lately, of_lately - lately], [before, of_before - before]]
    expected = fisher_exact(table, alternative="greater").pvalue
    assert Shift(lately, of_lately, before, of_before).chance == pytest.approx(expected)


def test_a_steady_member_has_no_notes():
    assert said(days(LATELY), days(BEFORE)) == []


@pytest.mark.parametrize("before", [range(30, 210, 25), range(30, 60)], ids=["few posts", "a short past"])
def test_nothing_is_said_of_a_thin_past(before):
    assert said(days(LATELY, hour=3, marks=["level severe"]), days(before)) is None


def test_one_long_night_is_no_pattern():
    assert said([Day(1, {1, 2, 3, 4}, {"level low"})], days(range(2, 210, 4))) == []


@pytest.mark.parametrize(
    ("zone", "what", "hours"),
    [
        ("UTC", "Posting at night five times as often", "00:00 and 06:00"),
        ("Asia/Tokyo", "Posting in their usual quiet hours five times as often", "09:00 and 15:00"),
    ],
)
def test_quiet_hours_are_the_member_s_own_and_night_only_if_the_reader_s_clock_agrees(zone, what, hours):
    lately, before = days(LATELY[:9], 3) + days(LATELY[9:]), days(BEFORE[:10], 2) + days(BEFORE[10:])
    with timezone.override(zone):
        (note,) = changes.notes(lately + before, NOW)
    assert (note.what, hours in note.why) == (what, True)


def test_a_night_owl_s_nights_are_no_change():
    assert said(days(LATELY, 3), days(BEFORE, 3)) == []


def test_replies_that_stop_are_noted_and_a_forum_that_sends_none_is_not():
    stopped = days(LATELY, answered=False)
    assert said(stopped, days(BEFORE, answered=True)) == ["Replies from others have stopped"]
    assert said(stopped, days(BEFORE, answered=False)) == []


def test_silence_and_a_rush_of_posts_are_noted():
    assert said(days(BEFORE)) == ["Posts have stopped"]
    assert said(days(range(24)), days(range(30, 210, 4))) == ["Posting three times as often"]


def test_what_the_posts_say_is_compared_too():
    assert said(days(LATELY, marks=["level low", "stressor money", "emotion guilt"]), days(BEFORE)) == [
        "Posts with signs of risk far more often",
        "“Money” comes up far more often",
        "Words of guilt far more often",
    ]


def test_under_5_percent_of_members_who_have_not_changed_get_a_note():
    chance, noted = random.Random(0), 0
    marks = [
        "level low",
        *(f"stressor {c}" for c in STRESSOR_CATEGORIES),
        *(f"emotion {e}" for e in EMOTIONS),
    ]
    for _ in range(400):
        active, busiest = chance.uniform(0.1, 0.9), chance.uniform(0, 24)
        rates = {mark: chance.uniform(0, 0.4) for mark in marks}
        member = [
            Day(
                ago,
                {round(chance.gauss(busiest, 4)) % 24 for _ in range(chance.randint(1, 3))},
                {"level none", *(mark for mark, rate in rates.items() if chance.random() < rate)},
                chance.random() < 0.6,
            )
            for ago in range(210)
            if chance.random() < active
        ]
        noted += bool(changes.notes(member, NOW))
    assert noted / 400 < 0.05
