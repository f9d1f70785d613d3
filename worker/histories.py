"""Members' histories and image scores, in a worker that gives way to live posts."""

import logging
import os
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from celery import signals

from triage import jobs
from triage.actions import histories, images
from triage.selectors import health
from worker.runner import register

log = logging.getLogger(__name__)

MEMBER_MODEL, IMAGE_MODEL = "LANTERN_MEMBER_MODEL", "LANTERN_IMAGE_MODEL"
WORK_FOR = 2
"""Seconds, after which histories make way for images, and images for histories."""
GIVE_WAY_AFTER = timedelta(seconds=1)
"""While a live post has waited this long for its score, each sweep takes only one step."""
NICENESS = 5
"""No more, since this worker holds a member's lock for moments, and scoring may be waiting for it."""


@signals.celeryd_after_setup.connect
def give_way(instance: Any, **kwargs: Any) -> None:
    if set(instance.app.amqp.queues.consume_from) == {jobs.HISTORIES.queue}:
        os.nice(NICENESS)


@cache
def _load(variable: str, folder: str | None) -> Any:
    # Only this worker pays for loading a model.
    from classifiers.members import load_image_scorer, load_member_model

    try:
        if variable == IMAGE_MODEL:
            return load_image_scorer(Path(folder)) if folder else None
        return load_member_model(Path(folder) if folder else None)
    except Exception as error:
        # No post is involved yet, so this is one message that can be logged.
        log.error("Could not load %s: %s", variable if folder else "the shipped member model", str(error))
        raise


def _for_a_while(step: Callable[[], bool]) -> None:
    until = time.monotonic() + WORK_FOR
    # Being nice is not enough, since Postgres does part of this work at the usual priority.
    while step() and health.longest_wait() < GIVE_WAY_AFTER:
        if time.monotonic() > until:
            jobs.wake(jobs.HISTORIES)
            return


def update_histories() -> None:
    model = _load(MEMBER_MODEL, os.environ.get(MEMBER_MODEL))
    histories.start_sweep(model)
    _for_a_while(lambda: histories.update_next(model))


def score_images() -> None:
    if scorer := _load(IMAGE_MODEL, os.environ.get(IMAGE_MODEL)):
        _for_a_while(lambda: images.score_next_image(scorer))


register(jobs.HISTORIES, update_histories, score_images)
