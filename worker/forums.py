"""Work that waits on forums. Each forum and each reply has its own thread, so none holds up another."""

import threading
from collections.abc import Callable
from dataclasses import replace

from triage import jobs
from triage.actions import feeds, reply_sending
from triage.actions.discourse import rounds
from triage.selectors.connections import forums_with_errands
from worker.runner import in_thread, register

REPLIES_AT_ONCE = 16


def poll() -> list[threading.Thread]:
    return [_apart(_run_errands, forum_id) for forum_id in forums_with_errands()]


def _run_errands(forum_id: int) -> None:
    # An errand can be added as a round ends, while the lock still turns its wake-up away.
    while forum_id in forums_with_errands():
        with jobs.alone(replace(jobs.POLL, name=f"poll.{forum_id}")) as locked:
            if not (locked and rounds.run_round(forum_id)):
                return


def send_replies() -> list[threading.Thread]:
    return [_apart(reply_sending.advance, pk) for pk in reply_sending.lease_replies(REPLIES_AT_ONCE)]


def _apart(work: Callable[[int], None], subject: int) -> threading.Thread:
    def talk_to_forum() -> None:
        work(subject)

    return in_thread(talk_to_forum)


register(jobs.POLL, poll)
register(jobs.REPLY, send_replies)
register(jobs.FEEDS, feeds.note_arrivals, feeds.page_silent_feeds)
