"""The threads that a worker keeps beside Celery's.

They run its jobs when no wake-up comes, so that pages go out with beat or the broker down, and they tell
its supervisor and the database whether it has hung.
"""

import hashlib
import logging
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from celery import signals
from django.conf import settings
from django.db import close_old_connections, connection

from lantern import heartbeat
from triage.actions import workers
from worker import vitals
from worker.runner import RUNNERS, Runner, attempt

log = logging.getLogger(__name__)

GRACE_SECONDS = 3
"""How late a wake-up may be before the worker goes ahead without it."""
REPORT_SECONDS = 5

_stopping = threading.Event()


@signals.celeryd_after_setup.connect
def start(instance: Any, **kwargs: Any) -> None:
    """Before the first connection to the broker, which may be down."""
    if "prefork" in instance.pool_cls.__module__:
        # This process goes on forking, so it must never run a job and thereby load a model.
        log.warning("With a pool that forks, jobs wait for the broker and a hang goes unnoticed.")
        return
    queues = sorted(instance.app.amqp.queues.consume_from)
    _apart(_beat)
    reporter = _apart(_report, "+".join(queues))
    for job, runner in RUNNERS.items():
        if job.queue in queues:
            _apart(_sweep, runner)

    def stop(**kwargs: Any) -> None:
        _stopping.set()
        reporter.join(REPORT_SECONDS)

    signals.worker_shutdown.connect(stop, weak=False)


def _apart(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _sweep(runner: Runner) -> None:
    wait = float(GRACE_SECONDS)
    while not _stopping.wait(wait):
        period = runner.job.every + GRACE_SECONDS
        if runner.started_at is None or time.monotonic() - runner.started_at >= period:
            attempt(runner.run, runner.job)
            connection.close()
        wait = max((runner.started_at or 0) + period - time.monotonic(), 0.1)


def _beat() -> None:
    """Apart from `_report`, so that a database that is down does not pass for a hung worker."""
    warn_after, shown = heartbeat.hung_after() / 2, None
    while True:
        run = vitals.slowest()
        attempt(lambda: heartbeat.beat(_stuck_for()))
        if run and run.stuck_for > warn_after and run is not shown:
            shown, frame = run, sys._current_frames().get(run.thread)
            where = "".join(traceback.format_stack(frame))
            log.warning("%s is stuck at\n%s", run.job.name, where, extra={"job": run.job.name})
        time.sleep(1)


def _stuck_for() -> float:
    return run.stuck_for if (run := vitals.slowest()) else 0


def _report(queue: str) -> None:
    host = socket.gethostname()
    # A host can be named after a person, and this name is a label in the metrics.
    name = f"{queue[:30]}-{hashlib.sha256(f'{host} {settings.HOME.root}'.encode()).hexdigest()[:8]}"
    joined = False

    def report() -> None:
        nonlocal joined
        close_old_connections()
        joined = joined and workers.report(name, timedelta(seconds=_stuck_for()), vitals.posts_read)
        if not joined:
            workers.join(name, queue=queue, host=host)
            joined = True

    while True:
        attempt(report)
        if _stopping.wait(REPORT_SECONDS):
            attempt(lambda: workers.leave(name))
            return
