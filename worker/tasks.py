import logging
import threading
import time
from functools import cache

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from classifiers.contract import Scorer
from triage import jobs
from triage.actions import audit, consent, deadlines, deliveries, retention, scoring
from worker.runner import attempt, register

log = logging.getLogger(__name__)

SCORE_FOR = 5
"""Seconds, after which the scoring worker returns to the broker."""
SENDING_AT_ONCE = 16


@cache
def scorer() -> Scorer:
    # Only the scoring worker pays for loading a model.
    from classifiers.posts import load_scorer

    try:
        return load_scorer()
    except Exception as error:
        # No post is involved yet, so this is one message that can be logged.
        log.error("The model could not be loaded: %s", str(error))
        raise


def score() -> None:
    model = scorer()
    until = time.monotonic() + SCORE_FOR
    while scoring.score_next_batch(model):
        if time.monotonic() > until:
            jobs.wake(jobs.SCORE)
            return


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


register(jobs.SCORE, score, alone=False)
register(jobs.DEADLINES, *deadlines.STEPS)
register(jobs.DELIVER, deliver)
register(jobs.SEAL, seal)
register(jobs.DEAD_MAN, deadlines.ping_dead_man)
register(jobs.TIDY, consent.replay_ledger, retention.apply_retention, SessionStore.clear_expired)
