import logging
from collections.abc import Callable

from triage import jobs
from worker.celery import app

log = logging.getLogger(__name__)


def register(job: jobs.Job, *steps: Callable[[], object], alone: bool = True) -> None:
    """Makes a job's task. A step that fails does not stop the next, but the job shows as unwell."""

    def work() -> None:
        succeeded = [attempt(step) for step in steps]
        if all(succeeded):
            jobs.worked(job)

    def answer_wake_up() -> None:
        jobs.woke(job)
        if not alone:
            work()
            return
        with jobs.alone(job) as locked:
            if locked:
                work()

    @app.task(name=job.name, shared=False)
    def task() -> None:
        attempt(answer_wake_up)


def attempt(step: Callable[[], object]) -> bool:
    """No exception reaches Celery, which would log what it says, and that can be a member's words."""
    try:
        step()
    except Exception:
        log.exception("%s failed.", step.__name__)
        return False
    return True
