"""Keeps members' words and names out of the logs."""

import logging
import traceback
from typing import Any

import psycopg


class TextlessFormatter(logging.Formatter):
    """Logs where an exception was raised but never what it says, and a request's route but never its path.

    A failed constraint quotes the whole row, a failed validation quotes the value, and a path can hold a
    member's id or a one-time link.
    """

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        safe = logging.makeLogRecord({**record.__dict__, "exc_text": None})
        if hasattr(record, "request"):
            match = getattr(record.request, "resolver_match", None)
            route = f"/{match.route}" if match else "an unknown path"
            safe.msg, safe.args = "%s for %s", (getattr(record, "status_code", "Refusal"), route)
        elif isinstance(record.msg, BaseException):
            safe.msg, safe.args = describe(record.msg), ()
        return super().format(safe)

    def formatException(self, ei: Any) -> str:
        parts, seen, error = [], set(), ei[1]
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            parts.append("".join(traceback.format_tb(error.__traceback__)) + describe(error))
            error = error.__cause__ or error.__context__
        return "\n\nwhich led to\n".join(reversed(parts))


def describe(error: BaseException) -> str:
    """What kind of error it is, from the parts that cannot hold anyone's text."""
    kind = type(error).__name__
    if isinstance(error, psycopg.Error) and error.sqlstate:
        return f"{kind} (SQLSTATE {error.sqlstate}) {error.diag.constraint_name or ''}".rstrip()
    if isinstance(error, OSError) and error.errno and error.strerror:
        return f"{kind} ({error.strerror})"
    return kind
