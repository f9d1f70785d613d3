"""Whether a kind of post has become much more or much less common.

Days differ by more than chance, since threads take off and members post in bursts. So a change is set against
how much the forum's own days have differed, and must be large as well as sure.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import asin, sqrt
from typing import NamedTuple

BASELINE_DAYS = 28
FEWEST_DAYS = 10
FEWEST_POSTS = 50
SMALLEST_CHANGE = 0.02
FALSE_ALARM = 0.0005
"""The chance of one, in one look at a forum, that the test is set for."""
CARRY_OVER = 1.5
"""A bad day is often followed by another, so what days differ by beyond chance averages out more slowly."""
LEAST_RATIO = {7: 1.85, 2: 3}
"""Of the odds, by the number of recent days. A gross change need not wait for a week to show."""
DAYS = BASELINE_DAYS + max(LEAST_RATIO)


class Shift(NamedTuple):
    measure: str
    days: int
    before: float
    after: float


def shifts(posts: Sequence[int], measures: Mapping[str, Sequence[int]]) -> Iterator[Shift]:
    """Takes each day's posts, oldest first, and how many of them each measure counts. One shift a measure."""
    level = FALSE_ALARM / (2 * len(LEAST_RATIO) * max(len(measures), 1))
    for measure, counts in measures.items():
        days = list(zip(counts, posts, strict=True))
        baseline = [day for day in days[: -max(LEAST_RATIO)] if day[1]]
        for length, ratio in LEAST_RATIO.items():
            recent = [day for day in days[-length:] if day[1]]
            if len(baseline) >= FEWEST_DAYS and min(_posts(baseline), _posts(recent)) >= FEWEST_POSTS:
                before, after = _share(baseline), _share(recent)
                if _is_large(before, after, ratio) and _chance_of(baseline, recent) < level:
                    yield Shift(measure, length, before, after)
                    break


Days = Sequence[tuple[int, int]]


def _posts(days: Days) -> int:
    return sum(posts for _, posts in days)


def _share(days: Days) -> float:
    return sum(count for count, _ in days) / _posts(days)


def _is_large(before: float, after: float, ratio: float) -> bool:
    low, high = sorted((before, after))
    return high - low >= SMALLEST_CHANGE and high * (1 - low) >= ratio * low * (1 - high)


def _chance_of(baseline: Days, recent: Days) -> float:
    """One tail of a t test, on a scale where a share of n posts has a variance of 1 / n, rare or not."""
    from scipy.special import stdtr

    def steadied(days: Days) -> float:
        return 2 * asin(sqrt((sum(count for count, _ in days) + 3 / 8) / (_posts(days) + 3 / 4)))

    usual, freedom = steadied(baseline), len(baseline) - 1
    spread = sum(day[1] * (steadied([day]) - usual) ** 2 for day in baseline) / freedom
    error = sqrt((1 + CARRY_OVER * max(spread - 1, 0)) * (1 / _posts(baseline) + 1 / _posts(recent)))
    return float(stdtr(freedom, -abs(steadied(recent) - usual) / error))
