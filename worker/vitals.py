"""Whether this process's jobs are getting anywhere. A job makes progress whenever a query of its returns."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import connection

from triage.jobs import Job


@dataclass
class Run:
    job: Job
    thread: int
    may_pause: float
    moved_at: float

    @property
    def stuck_for(self) -> float:
        return max(time.monotonic() - self.moved_at - self.may_pause, 0)


_runs: dict[int, Run] = {}
posts_read = 0


@contextmanager
def watching(job: Job) -> Iterator[None]:
    run = Run(job, threading.get_ident(), job.may_pause, time.monotonic())

    def note_progress(execute: Callable[..., Any], *query: Any) -> Any:
        try:
            return execute(*query)
        finally:
            run.moved_at = time.monotonic()

    _runs[run.thread] = run
    try:
        with connection.execute_wrapper(note_progress):
            yield
    finally:
        del _runs[run.thread]


@contextmanager
def pausing(seconds: float) -> Iterator[None]:
    """Allows the present job a long step that makes no query, such as loading a model."""
    if (run := _runs.get(threading.get_ident())) is None:
        yield
        return
    run.may_pause += seconds
    try:
        yield
    finally:
        run.moved_at, run.may_pause = time.monotonic(), run.job.may_pause


def slowest() -> Run | None:
    return max(list(_runs.values()), key=lambda run: run.stuck_for, default=None)


def count_posts(posts: int) -> None:
    global posts_read
    posts_read += posts
