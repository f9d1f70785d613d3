"""A drill never sleeps for a result. It waits for it, so a slow machine only takes longer."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Failed(Exception):
    """A requirement was not met."""


class Patience:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.over = threading.Event()

    def wait_for(self, what: str, condition: Callable[[], T | None], seconds: float | None = None) -> T:
        """Returns the condition's first true value."""
        seconds = seconds or self.seconds
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise Failed(f"Waited {seconds:.0f} s for {what}.")
            if self.over.wait(0.3):
                raise Failed(f"Stopped while waiting for {what}.")
        return value
