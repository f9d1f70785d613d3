"""Shares one training step between two threads.

Torch would split each small matrix between the cores, and spend much of the gain on passing it about.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Item = TypeVar("Item")

_MOST_LANES = 2
"""Two gradients add up the same in either order, and three do not."""


@contextmanager
def side_by_side(device: str) -> Iterator[tuple[Executor, int]]:
    """The threads, and how many there are. Together they use as many cores as torch would."""
    cores = torch.get_num_threads()
    lanes = min(cores, _MOST_LANES) if device == "cpu" else 1
    torch.set_num_threads(cores // lanes)
    try:
        with ThreadPoolExecutor(lanes) as pool:
            yield pool, lanes
    finally:
        torch.set_num_threads(cores)


def deal(items: Sequence[Item], lanes: int, size: Callable[[Item], int]) -> list[list[Item]]:
    """Into parts of about equal size, none of them empty."""
    parts: list[list[Item]] = [[] for _ in range(lanes)]
    for item in sorted(items, key=size, reverse=True):
        min(parts, key=lambda part: sum(map(size, part))).append(item)
    return [part for part in parts if part]
