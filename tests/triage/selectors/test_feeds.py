import random
from datetime import UTC, datetime, timedelta

import pytest

from triage.selectors.feeds import SLOT, is_unusual

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)


def forum(conversations_a_day, days, seed=1, hours=(8, 23), weekdays=range(7)):
    """Slots with posts, which come in bursts as conversations do."""
    rng, slots = random.Random(seed), set()
    for number in range(days * 144):
        at = MONDAY + number * SLOT
        awake = hours[0] <= at.hour < hours[1] and at.weekday() in weekdays
        if awake and rng.random() < conversations_a_day / (6 * (hours[1] - hours[0])):
            slots.update(at + later * SLOT for later in range(rng.randint(1, 4)))
    return sorted(slots)


def false_alarms(slots):
    return sum(
        is_unusual(slots[:n], slots[n]) for n in range(1, len(slots)) if slots[n] - slots[n - 1] > SLOT
    )


def hours_until_alarm(slots, stops_at):
    before = [slot for slot in slots if slot < stops_at]
    return next(hours for hours in range(24 * 60) if is_unusual(before, stops_at + timedelta(hours=hours)))


@pytest.mark.parametrize("rate", [0.3, 2, 10, 80])
@pytest.mark.parametrize("weekdays", [range(7), range(5)], ids=["every day", "weekdays"])
def test_quiet_nights_and_weekends_page_at_most_once_in_ninety_days_on_average(rate, weekdays):
    assert sum(false_alarms(forum(rate, 90, seed, weekdays=weekdays)) for seed in range(5)) <= 5


@pytest.mark.parametrize(("rate", "within_hours"), [(80, 3), (10, 30), (2, 24 * 7)])
def test_the_busier_the_forum_the_sooner_a_silence_is_noticed(rate, within_hours):
    assert hours_until_alarm(forum(rate, 60), MONDAY + timedelta(days=59, hours=10)) <= within_hours


def test_a_forum_in_its_first_week_is_given_three_days():
    assert hours_until_alarm(forum(80, 4), MONDAY + timedelta(days=3, hours=10)) in (72, 73)


def test_an_earlier_outage_does_not_make_the_next_one_usual():
    slots = [slot for slot in forum(80, 60) if (slot - MONDAY).days != 30]
    assert hours_until_alarm(slots, MONDAY + timedelta(days=59, hours=10)) <= 3


def test_a_forum_that_rests_at_weekends_is_still_missed_on_a_weekday():
    assert hours_until_alarm(forum(80, 60, weekdays=range(5)), MONDAY + timedelta(days=58, hours=10)) <= 3
