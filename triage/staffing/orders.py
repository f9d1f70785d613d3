"""The orders in which a team can read posts. Each is a queue that gives the next posts to read."""

import heapq
from collections import deque
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any, Protocol

from triage import ordering
from triage.models import Case
from triage.ordering import Clock


@dataclass(frozen=True, slots=True)
class Arrival:
    at: datetime
    member: object
    level: str
    """The true one, which no order sees."""
    keyword: bool
    clock: Clock | None
    """None if the post opens no case."""


class Order(Protocol):
    def add(self, post: Arrival) -> None: ...

    def take(self) -> list[Arrival]:
        """What one moderator reads next, in one sitting. There is always something when this is called."""


class OldestFirst:
    def __init__(self) -> None:
        self._posts: deque[Arrival] = deque()

    def add(self, post: Arrival) -> None:
        self._posts.append(post)

    def take(self) -> list[Arrival]:
        return [self._posts.popleft()]


class KeywordFirst:
    def __init__(self) -> None:
        self._matched: deque[Arrival] = deque()
        self._others: deque[Arrival] = deque()

    def add(self, post: Arrival) -> None:
        (self._matched if post.keyword else self._others).append(post)

    def take(self) -> list[Arrival]:
        return [(self._matched or self._others).popleft()]


class LanternOrder:
    """Cases in the queue's own order, and then the posts that opened none, so that a miss has a wait too."""

    def __init__(self) -> None:
        self._cases: dict[object, tuple[Case, list[Arrival]]] = {}
        self._places: list[tuple[tuple[Any, ...], int, object, Case]] = []
        self._others = OldestFirst()
        self._numbers = count()

    def add(self, post: Arrival) -> None:
        if post.clock is None:
            self._others.add(post)
            return
        number = next(self._numbers)
        case, posts = self._cases.get(post.member) or (Case(id=number), [])
        # The case's rank so far stands for all its earlier posts.
        earlier = [Clock(case.why, case.level, case.waiting_since, case.deadline)] if posts else []
        ordering.place(case, [*earlier, post.clock])
        posts.append(post)
        self._cases[post.member] = case, posts
        heapq.heappush(self._places, (ordering.queue_key(case), number, post.member, case))

    def take(self) -> list[Arrival]:
        # A case only ever moves up, so its best place comes out first, and its others find it gone.
        while self._places:
            *_, member, case = heapq.heappop(self._places)
            if member in self._cases and self._cases[member][0] is case:
                _, posts = self._cases.pop(member)
                return sorted(posts, key=lambda post: post.clock is None or post.clock.why != case.why)
        return self._others.take()


ORDERS: dict[str, type[Order]] = {
    "lantern": LanternOrder,
    "keyword_first": KeywordFirst,
    "oldest_first": OldestFirst,
}
