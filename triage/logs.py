"""Keeps members' words and names out of the logs."""

import logging
import traceback
from typing import Any

import psycopg

from lantern.logs import json_line

FIELDS = ("route", "status", "job", "posts", "seconds")
"""The only `extra` values that reach a line. Libraries attach whole requests and messages."""


class TextlessFormatter(logging.Formatter):
    """Logs where an exception was raised but never what it says, and a request's route but never its path.

    A failed constraint quotes the whole row, a failed validation quotes the value, and a path can hold a
    member's id or a one-time link.
    """

    def __init__(self, as_json: bool = False) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        safe = logging.makeLogRecord({**record.__dict__, "exc_text": None})
        if hasattr(record, "request"):
            safe.route, safe.status = route_of(record.request), getattr(record, "status_code", "Refusal")
            safe.msg, safe.args = "%(status)s for %(route)s", safe.__dict__
        elif isinstance(record.msg, BaseException):
            safe.msg, safe.args = describe(record.msg), ()
        elif isinstance(record.args, tuple):
            safe.args = tuple(describe(arg) if isinstance(arg, BaseException) else arg for arg in record.args)
        if not self.as_json:
            return super().format(safe)
        fields = {name: getattr(safe, name) for name in FIELDS if hasattr(safe, name)}
        if safe.exc_info and (error := safe.exc_info[1]):
            fields |= {"error": describe(error), "traceback": self.formatException(safe.exc_info)}
        level = safe.levelname.lower()
        return json_line(safe.created, level, safe.name, safe.getMessage(), pid=safe.process, **fields)

    def formatException(self, ei: Any) -> str:
        parts, seen, error = [], set(), ei[1]
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            parts.append("".join(traceback.format_tb(error.__traceback__)) + describe(error))
            error = error.__cause__ or error.__context__
        return "\n\nwhich led to\n".join(reversed(parts))


def route_of(request: object) -> str:
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "an unknown path"


def describe(error: BaseException) -> str:
    """What kind of error it is, from the parts that cannot hold anyone's text."""
    kind = type(error).__name__
    if isinstance(error, psycopg.Error) and error.sqlstate:
        return f"{kind} (SQLSTATE {error.sqlstate}) {error.diag.constraint_name or ''}".rstrip()
    if isinstance(error, OSError) and error.errno and error.strerror:
        return f"{kind} ({error.strerror})"
    return kind
