"""Plays posts to a team that is always on duty and reads every one, and reports the waits."""

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from operator import attrgetter
from typing import NamedTuple

from triage.errors import Refused
from triage.models import Level
from triage.staffing.orders import ORDERS, Arrival, Order

MOST_POSTS = 200_000
USUAL_MODERATORS = 2
USUAL_LOAD = 0.9
LEVELS = tuple(reversed(Level))
_QUICKEST = timedelta(seconds=1)


class Waits(NamedTuple):
    """Of one level's posts, from writing until someone starts to read."""

    posts: int
    median: timedelta
    ninetieth: timedelta
    longest: timedelta


@dataclass(frozen=True)
class Replay:
    moderators: int
    reading_time: timedelta
    """For one post."""
    load: float
    """The share of the team's time, from the first post to the last, that reading takes."""
    waits: dict[str, dict[str, Waits]]
    """By order, and then by each true level that has posts."""


def check_size(posts: int) -> None:
    if posts > MOST_POSTS:
        raise Refused(f"A replay takes up to {MOST_POSTS:,} posts. Choose a shorter period.")


def replay(posts: Sequence[Arrival], moderators: int | None = None, minutes: float | None = None) -> Replay:
    """`minutes` is the time to read one post. By default it is what keeps the team 90% busy."""
    if not posts:
        raise Refused("There are no posts to replay.")
    posts, moderators = sorted(posts, key=attrgetter("at")), moderators or USUAL_MODERATORS
    time_for_each = (posts[-1].at - posts[0].at) * moderators / len(posts)
    reading_time = timedelta(minutes=minutes) if minutes else max(time_for_each * USUAL_LOAD, _QUICKEST)
    waits = {
        name: _by_level(read_all(posts, order(), moderators, reading_time)) for name, order in ORDERS.items()
    }
    return Replay(
        moderators, reading_time, reading_time / time_for_each if time_for_each else math.inf, waits
    )


def read_all(
    posts: Sequence[Arrival], order: Order, moderators: int, reading_time: timedelta
) -> Iterator[tuple[Arrival, timedelta]]:
    """Each post with its wait. `posts` are in order of arrival."""
    coming, waiting = deque(posts), 0
    # Times are counted from the first post, since a long backlog can run past the last date there is.
    start, now = posts[0].at, timedelta()
    free_at = [now] * moderators
    while coming or waiting:
        now = max(now, free_at[0], timedelta() if waiting else coming[0].at - start)
        while coming and coming[0].at - start <= now:
            order.add(coming.popleft())
            waiting += 1
        taken = order.take()
        for before, post in enumerate(taken):
            yield post, now + reading_time * before - (post.at - start)
        waiting -= len(taken)
        heapq.heapreplace(free_at, now + reading_time * len(taken))


def _by_level(read: Iterator[tuple[Arrival, timedelta]]) -> dict[str, Waits]:
    found = defaultdict(list)
    for post, wait in read:
        found[post.level].append(wait)
    return {level.value: _summary(sorted(found[level])) for level in LEVELS if found[level]}


def _summary(waits: list[timedelta]) -> Waits:
    median, ninetieth = (waits[-(-len(waits) * percent // 100) - 1] for percent in (50, 90))
    return Waits(len(waits), median, ninetieth, waits[-1])
