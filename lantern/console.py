"""What the launcher tells the person at the terminal, and how it ends."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from lantern.logs import json_line

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class LaunchError(Exception):
    """Lantern cannot start. The message names the cause and is shown without a traceback."""


class Stopped(KeyboardInterrupt):
    """A signal asked us to end. It unwinds like Ctrl-C, so whatever we started is stopped."""

    def __init__(self, number: int) -> None:
        self.number = number


def say(message: str, level: str = "info") -> None:
    """Reports progress on stderr, which leaves stdout to a command's result."""
    if os.environ.get("LANTERN_LOG_FORMAT") == "json":
        message = json_line(time.time(), level, "lantern", message)
    # A closed terminal or pipe must not keep us from restarting or stopping a process.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


@contextmanager
def reporting() -> Iterator[None]:
    """Wraps a command, so that it ends with a message and an exit status instead of a traceback."""

    def stop(number: int, frame: FrameType | None) -> None:
        # A second Ctrl-C must not cut short the clean-up after the first.
        handling = sys.exception()
        while handling and not isinstance(handling, Stopped):
            handling = handling.__context__
        if not handling:
            raise Stopped(number)

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, stop)
    try:
        yield
    except (LaunchError, OSError) as error:
        sys.exit(f"Error: {error}")
    except Stopped as stopped:
        sys.exit(128 + stopped.number)
