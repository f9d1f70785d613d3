from datetime import UTC, datetime, timedelta
from math import isnan

import pytest

from classifiers.contract import History, MemberPost
from classifiers.methods.short_profile.features import Profile, snpsy

FRIDAY = datetime(2024, 5, 31, tzinfo=UTC)


@pytest.mark.parametrize("shift", [0, 9, 21])
def test_the_quietest_six_hours_are_found_wherever_they_fall_even_across_midnight(shift):
    hours = [0, *[6, 9, 12, 15, 18, 21] * 2]
    posts = [MemberPost("x", created_at=FRIDAY + timedelta(hours=hour + shift)) for hour in hours]
    features = snpsy(Profile(History("", (*posts, *posts)), posts, ()))
    assert features["quietest six hours"] == pytest.approx(1 / 26)


def test_dates_and_counts_are_measured_on_the_short_profile_and_are_unknown_if_missing():
    posts = [MemberPost("I am sad", created_at=FRIDAY + timedelta(n), likes=n) for n in range(3)]
    features = snpsy(Profile(History("", (*posts, MemberPost("x")), followers=5), posts, [0.6, 0.7, 0.9]))
    expected = {
        "weekdays": 1 / 3,
        "hours between posts": 24,
        "likes": 1,
        "followers": 5,
        "share kept": 0.75,
        "i": 1 / 3,
    }
    assert {name: features[name] for name in expected} == pytest.approx(expected)
    assert isnan(features["friends"])
    assert isnan(snpsy(Profile(History("", ()), [], []))["quietest six hours"])
