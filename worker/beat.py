import time
from typing import Any

from celery.beat import Scheduler
from django.db import close_old_connections

from lantern import heartbeat
from triage import jobs


class WakingScheduler(Scheduler):
    """Wakes each job on its period. It keeps no file, and sends nothing while a wake-up is on its way."""

    def setup_schedule(self) -> None:
        self.due = dict.fromkeys(jobs.JOBS, 0.0)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        heartbeat.beat()
        close_old_connections()
        for job, due in self.due.items():
            if due <= time.monotonic():
                jobs.wake(job)
                self.due[job] = time.monotonic() + job.every
        return max(min(self.due.values()) - time.monotonic(), 0.05)
