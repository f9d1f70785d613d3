"""The background jobs, and how to wake one.

Postgres holds all pending work. A message says only "look now", so a lost or repeated one changes nothing.
"""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial

from celery import Celery
from django.db import connection, transaction
from django.utils import timezone

from triage.models import Pulse

log = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=15)


@dataclass(frozen=True)
class Job:
    name: str
    queue: str
    every: int
    """Seconds between sweeps."""
    may_pause: float = 0
    """Seconds that it may rightly go without a query, before the time that makes it hung starts to count."""

    @property
    def silent_after(self) -> timedelta:
        return timedelta(seconds=self.every + 25)


SCORE = Job("score", "scoring", 5)
DEADLINES = Job("deadlines", "timers", 2)
DELIVER = Job("deliver", "timers", 5)
SEAL = Job("seal", "timers", 3)
TALLY = Job("tally", "timers", 10)
DEAD_MAN = Job("dead_man", "timers", 60)
TIDY = Job("tidy", "chores", 3600, may_pause=900)
REPLY = Job("reply", "timers", 15)
FEEDS = Job("feeds", "timers", 60)
POLL = Job("poll", "chores", 20)
IMPORT = Job("import", "chores", 15, may_pause=900)
HISTORIES = Job("histories", "histories", 5, may_pause=300)
TRAIN = Job("train", "training", 15, may_pause=math.inf)
JOBS = (SCORE, DEADLINES, DELIVER, SEAL, TALLY, DEAD_MAN, TIDY, REPLY, FEEDS, POLL, IMPORT, HISTORIES, TRAIN)


def celery_app(name: str) -> Celery:
    app = Celery(name, set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app


_sender = cache(partial(celery_app, "sender"))


def wake(job: Job) -> None:
    """Wakes the job once the present transaction is committed. Never raises."""
    if connection.in_atomic_block:
        transaction.on_commit(partial(_send, job))
    else:
        # `on_commit` would first connect, and raise if the database is down.
        _send(job)


def _send(job: Job) -> None:
    try:
        if _reserve(job):
            _sender().send_task(job.name, queue=job.queue, expires=LOST_AFTER.total_seconds() * 4)
    except Exception:
        log.warning("Could not wake %s. Its next sweep will find the work.", job.name, exc_info=True)


def _reserve(job: Job) -> bool:
    """False while an earlier wake-up is on its way: a long line of messages slows the broker down."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO triage_pulse (job, woken_at) VALUES (%s, %s) "
            "ON CONFLICT (job) DO UPDATE SET woken_at = excluded.woken_at "
            "WHERE triage_pulse.woken_at IS NULL OR triage_pulse.woken_at < %s",
            [job.name, now, now - LOST_AFTER],
        )
        return cursor.rowcount == 1


def woke(job: Job) -> None:
    """A worker calls this before it looks for work, so that anything later sends a new wake-up."""
    Pulse.objects.filter(job=job.name).update(woken_at=None, answered_at=timezone.now())


def worked(job: Job) -> None:
    now = timezone.now()
    steady = Pulse.objects.filter(job=job.name, worked_at__gt=now - job.silent_after)
    if not steady.update(worked_at=now):
        Pulse.objects.update_or_create(job=job.name, defaults={"worked_at": now, "steady_since": now})


@contextmanager
def alone(job: Job) -> Iterator[bool]:
    """Whether this is the only run of the job. Postgres frees the lock if the worker dies."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [f"lantern.{job.name}"])
        (locked,) = cursor.fetchone()
        try:
            yield locked
        finally:
            if locked:
                cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [f"lantern.{job.name}"])
