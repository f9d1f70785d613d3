"""The log files of Lantern's processes, and the shape of a line."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 5_000_000


def json_line(at: float, level: str, logger: str, message: str, **fields: object) -> str:
    time = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")
    return json.dumps({"time": time, "level": level, "logger": logger, "message": message, **fields})


class Log:
    """A file that processes append to directly, so that none depends on the launcher to drain a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def open(self) -> BinaryIO:
        self.cap()
        return _append(self.path)

    def cap(self) -> None:
        """Moves the end of a full log to NAME.1 and empties it in place, as its writers keep it open."""
        if self.path.exists() and self.path.stat().st_size > MAX_BYTES:
            with _append(self.path.with_name(f"{self.path.name}.1")) as older:
                older.truncate(0)
                older.write(self._end(MAX_BYTES))
            os.truncate(self.path, 0)

    def tail(self, lines: int = 15) -> str:
        end = self._end(8000).decode(errors="replace") if self.path.exists() else ""
        return "\n".join(f"    {line}" for line in end.splitlines()[-lines:])

    def _end(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - size))
            return file.read(size)


def _append(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab")
