"""Gunicorn's settings. There is no access log, because an address can hold a signed link."""

import logging
import os

worker_class = "gthread"
workers = int(os.environ.get("WEB_CONCURRENCY") or 2)
threads = 8
graceful_timeout = 5
control_socket_disable = True


def _leave_out_the_address(record: logging.LogRecord) -> bool:
    """The error log would quote the request too, when it is malformed or fails outside Django."""
    for opening in ("Error handling request", "Invalid request"):
        if str(record.msg).startswith(opening):
            record.msg, record.args = opening, ()
    return True


logging.getLogger("gunicorn.error").addFilter(_leave_out_the_address)
