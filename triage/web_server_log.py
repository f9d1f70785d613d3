"""Gunicorn's own log, in Lantern's format and with nothing of a request in it."""

import logging
from typing import Any

from gunicorn import glogging

from lantern import variables
from triage.logs import TextlessFormatter


class Logger(glogging.Logger):
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.addFilter(_leave_out_the_address)
        as_json = variables.choice("LANTERN_LOG_FORMAT", "text", "json") == "json"
        for handler in self.error_log.handlers:
            handler.setFormatter(TextlessFormatter(as_json))


def _leave_out_the_address(record: logging.LogRecord) -> bool:
    """Gunicorn quotes the request when it is malformed or fails outside Django."""
    for opening in ("Error handling request", "Invalid request"):
        if str(record.msg).startswith(opening):
            record.msg, record.args = opening, ()
    return True
