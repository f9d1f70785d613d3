"""How a process shows its supervisor that it has not hung: a file that says when it was last well."""

import os
import time
from pathlib import Path

from lantern import variables

VARIABLE = "LANTERN_HEARTBEAT"
START_SECONDS = 300
"""For the first beat, which waits for every import."""


def hung_after() -> int:
    return variables.number("LANTERN_HUNG_SECONDS", 90, range(10, 86_401))


def beat(stuck_for: float = 0) -> None:
    """Does nothing in a process that has no supervisor."""
    if path := os.environ.get(VARIABLE):
        # The machine's monotonic clock, which no change of the date moves. One write, always as long.
        with open(path, "r+b", buffering=0) as file:  # noqa: PTH123
            file.write(b"%20.1f" % (time.monotonic() - stuck_for))


class Heartbeat:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._started = time.monotonic()
        self._limit = hung_after()

    def reset(self) -> None:
        self.path.write_bytes(b"")
        self._started = time.monotonic()

    def missed(self) -> bool:
        if well_at := self.path.read_bytes():
            return time.monotonic() - float(well_at) > self._limit
        return time.monotonic() - self._started > max(START_SECONDS, self._limit)
