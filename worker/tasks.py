import logging
import threading
import time

from celery.worker import state
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from triage import jobs
from triage.actions import (
    audit,
    blind_reviews,
    deadlines,
    deliveries,
    drift,
    restored,
    retention,
    scoring,
    tallies,
    verdicts,
    workers,
)
from worker import vitals
from worker.models import current_scorer
from worker.runner import attempt, register

log = logging.getLogger(__name__)

LOADING_SECONDS = 600
SENDING_AT_ONCE = 16


def score() -> None:
    """Scores until nothing is left to take, so a backlog needs no broker."""
    batches, reported = 0, time.monotonic()
    while state.should_stop is None:
        with vitals.pausing(LOADING_SECONDS):
            scorer = current_scorer()
        started = time.monotonic()
        if not (posts := scoring.score_next_batch(scorer)):
            return
        vitals.count_posts(posts)
        log.info("Read a batch.", extra={"posts": posts, "seconds": round(time.monotonic() - started, 3)})
        if (batches := batches + 1) > 1:
            # There is a backlog. A busy worker takes no message, so this reaches an idle one.
            jobs.wake(jobs.SCORE)
        if time.monotonic() - reported > jobs.SCORE.every:
            jobs.worked(jobs.SCORE)
            reported = time.monotonic()


_sending: set[threading.Thread] = set()


def deliver() -> None:
    """Each delivery has its own thread, so that a channel that hangs holds up no other page or timer."""
    _sending.difference_update([thread for thread in _sending if not thread.is_alive()])
    for delivery_id in deliveries.lease_deliveries(SENDING_AT_ONCE - len(_sending)):
        thread = threading.Thread(target=_deliver_one, args=[delivery_id], daemon=True)
        _sending.add(thread)
        thread.start()


def _deliver_one(delivery_id: int) -> None:
    attempt(lambda: deliveries.deliver(delivery_id))
    if len(_sending) == SENDING_AT_ONCE:
        jobs.wake(jobs.DELIVER)
    connection.close()


def seal() -> None:
    if audit.seal() == audit.SEAL_BATCH:
        jobs.wake(jobs.SEAL)


def tally() -> None:
    if tallies.fold():
        jobs.wake(jobs.TALLY)


register(jobs.SCORE, score, alone=False)
register(jobs.DEADLINES, *deadlines.STEPS)
register(jobs.DELIVER, deliver)
register(jobs.SEAL, seal)
register(jobs.TALLY, tally)
register(jobs.DEAD_MAN, deadlines.ping_dead_man)
register(
    jobs.TIDY,
    restored.erase_again,
    retention.apply_retention,
    blind_reviews.lapse_old_reviews,
    verdicts.merge_counts,
    drift.look_for_drift,
    SessionStore.clear_expired,
    workers.forget_lost_workers,
)
