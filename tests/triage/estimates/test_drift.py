import numpy as np
import pytest

from benchmarks.miss_rate import CHANGES, warned
from triage.estimates.drift import DAYS, Shift, shifts


@pytest.mark.parametrize("daily_posts", [30, 200, 5000])
def test_a_forum_s_ordinary_ups_and_downs_seldom_raise_a_warning(daily_posts):
    rng = np.random.default_rng(0)
    assert sum(warned(rng, daily_posts, 90) is not None for _ in range(100)) <= 5


@pytest.mark.parametrize(
    "change", ["urgent posts double", "no post is urgent", "unreadable languages 1% to 10%"]
)
def test_a_real_change_is_found_within_two_weeks(change):
    rng = np.random.default_rng(0)
    assert sum(warned(rng, 1000, 14, CHANGES[change]) is not None for _ in range(30)) >= 24


def test_a_gross_change_shows_in_a_day():
    assert list(shifts([200] * DAYS, {"pl": [0] * (DAYS - 1) + [60]})) != []
    assert list(shifts([200] * DAYS, {"pl": [0] * (DAYS - 7) + [60] * 7})) == [Shift("pl", 7, 0, 0.3)]


@pytest.mark.parametrize("posts", [[0] * DAYS, [0] * (DAYS - 12) + [500] * 12, [500] * (DAYS - 7) + [1] * 7])
def test_a_new_or_silent_forum_is_not_judged(posts):
    assert list(shifts(posts, {"urgent": [0] * (DAYS - 7) + posts[-7:]})) == []
