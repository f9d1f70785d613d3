import logging
from typing import Any

from celery import signals

from triage.jobs import celery_app

app = celery_app("lantern")
app.conf.include = ["worker.tasks", "worker.forums", "worker.imports", "worker.histories", "worker.training", "worker.standby"]
app.set_default()


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """With a receiver here, Celery leaves in place the handler that keeps text out of the logs."""
    logging.captureWarnings(True)
