"""The training worker. It does the database's part at the usual priority, since it takes members' locks.

The heavy part is in `worker.candidates`, which only this worker imports, and which runs it apart.
"""

import threading
from collections.abc import Callable
from dataclasses import replace

from triage import jobs
from triage.actions import registry, rereading
from triage.selectors import shadow
from triage.selectors.registry import retraining_under_way, unchecked
from worker.runner import attempt, in_thread, register

_threads: dict[str, threading.Thread] = {}


def look_for_work() -> None:
    """Each kind has a thread, so that an hour of retraining holds up neither the other nor a shutdown."""
    if retraining_under_way():
        _start("retrain", _retrain)
    if unchecked().exists() or shadow.due().exists() or rereading.due():
        _start("tend", _tend)


def _retrain() -> None:
    from worker import candidates

    candidates.retrain()


def _tend() -> None:
    from worker import candidates

    for step in (candidates.reread, candidates.check, candidates.compare):
        attempt(step, jobs.TRAIN)


def _start(name: str, work: Callable[[], None]) -> None:
    def work_alone() -> None:
        with jobs.alone(replace(jobs.TRAIN, name=name)) as locked:
            if locked:
                work()

    if name not in _threads or not _threads[name].is_alive():
        _threads[name] = in_thread(work_alone, jobs.TRAIN)


register(jobs.TRAIN, registry.discard_outdated, look_for_work, alone=False)
