import logging
import sys
import threading
from typing import Any

from celery import signals

from triage.jobs import celery_app

app = celery_app("lantern")
app.conf.include = [
    "worker.tasks",
    "worker.forums",
    "worker.imports",
    "worker.histories",
    "worker.training",
    "worker.standby",
]
app.set_default()


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """With a receiver here, Celery leaves in place the handler that keeps text out of the logs."""
    # Python's own report of an error that nothing caught would say what the error says.
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda found: _log_uncaught(found.exc_type, found.exc_value, found.exc_traceback)


def _log_uncaught(*error: Any) -> None:
    logging.getLogger(__name__).critical("An error was not caught.", exc_info=error)


@signals.celeryd_init.connect
def log_warnings(**kwargs: Any) -> None:
    """Celery has some before it sets logging up."""
    logging.captureWarnings(True)
