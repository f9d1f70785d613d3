import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from django.db import connection

from triage import jobs
from worker import vitals
from worker.celery import app

log = logging.getLogger(__name__)


@dataclass
class Runner:
    """Runs a job's steps. One that fails does not stop the next, but the job shows as unwell."""

    job: jobs.Job
    steps: tuple[Callable[[], object], ...]
    alone: bool
    started_at: float | None = None
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def answer_wake_up(self) -> None:
        with vitals.watching(self.job):
            jobs.woke(self.job)
        self.run()

    def run(self) -> None:
        self.started_at = time.monotonic()
        if self.alone:
            with vitals.watching(self.job), jobs.alone(self.job) as locked:
                if locked:
                    self._work()
        else:
            # Workers share such a job, but within a worker its runs take turns.
            with self._turn, vitals.watching(self.job):
                self._work()

    def _work(self) -> None:
        succeeded = [attempt(step, self.job) for step in self.steps]
        if all(succeeded):
            jobs.worked(self.job)


RUNNERS: dict[jobs.Job, Runner] = {}


def register(job: jobs.Job, *steps: Callable[[], object], alone: bool = True) -> None:
    """Makes a job's task. With `alone`, it runs on one worker at a time."""
    runner = RUNNERS[job] = Runner(job, steps, alone)

    @app.task(name=job.name, shared=False)
    def task() -> None:
        attempt(runner.answer_wake_up, job)


def attempt(step: Callable[[], object], job: jobs.Job | None = None) -> bool:
    """No exception reaches Celery, which would log what it says, and that can be a member's words."""
    try:
        step()
    except Exception:
        log.exception("%s failed.", step.__name__, extra={"job": job.name} if job else {})
        return False
    return True


def in_thread(step: Callable[[], object], job: jobs.Job | None = None) -> threading.Thread:
    """Attempts the step in a new thread, which then gives up its connection to the database."""

    def run() -> None:
        attempt(step, job)
        connection.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
