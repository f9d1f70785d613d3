"""Keeps the network busy: while it reads some posts, this thread prepares the next and decodes the last."""

from collections.abc import Generator, Iterable
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

Job = Generator[None, None, list[T]]
"""It pauses each time that it has given the network work, and waits for that work when it goes on."""


def overlap(jobs: Iterable[Job[T]]) -> list[T]:
    """What the jobs return, in their order. Each turn starts one more, and then moves the older ones on."""
    waiting = enumerate(jobs)
    running: dict[int, Job[T]] = {}
    done: dict[int, list[T]] = {}
    while running := dict(islice(waiting, 1)) | running:
        for number, job in list(running.items()):
            try:
                next(job)
            except StopIteration as stop:
                done[number] = stop.value
                del running[number]
    return [item for number in sorted(done) for item in done[number]]
