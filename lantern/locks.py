"""File locks. The kernel drops one when its last holder dies, so unlike a pid file it is never stale."""

import ctypes
import fcntl
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any

PR_SET_PDEATHSIG = 1


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[int]:
    """Yields the lock's descriptor. A child that inherits it holds the lock until the child exits.

    Without `wait`, raises BlockingIOError when the lock is taken.
    """
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    try:
        with locked(path, wait=False):
            return False
    except BlockingIOError:
        return True


class ProcessLock:
    """Held by a process and its descendants for as long as any of them lives, and holds its pid."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def alive(self) -> bool:
        try:
            # Shared, so that two callers who look at once do not take each other for the process.
            with locked(self.path, shared=True, wait=False):
                return False
        except BlockingIOError:
            return True

    def pid(self) -> int | None:
        recorded = self.path.read_text().strip() if self.path.exists() else ""
        return int(recorded) if recorded else None

    def send(self, number: int) -> None:
        """Signals the process's group. Once it is gone, its pid may be a stranger's and is left alone."""
        if self.alive() and (pid := self.pid()):
            with suppress(ProcessLookupError):
                os.killpg(pid, number)

    def wait(self, seconds: float) -> bool:
        """Returns whether the process and its descendants ended in time."""
        deadline = time.monotonic() + seconds
        while self.alive():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def stop(self, seconds: float, first: int = signal.SIGTERM, then: int = signal.SIGKILL) -> None:
        """Asks the process to end, and insists after `seconds`."""
        self.send(first)
        if not self.wait(seconds):
            self.send(then)
            self.wait(seconds)

    def start(
        self, command: Sequence[str], *, outlive: bool = False, pass_fds: Sequence[int] = (), **options: Any
    ) -> Popen[bytes]:
        """Starts the command in a process group of its own, out of reach of the terminal's Ctrl-C.

        On Linux it is told to end when its parent dies, unless it is meant to `outlive` it.
        """
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" and not outlive else None
        with locked(self.path) as descriptor:
            os.ftruncate(descriptor, 0)

            def in_child() -> None:
                # Written by the child, so that no death of the parent can leave it running unrecorded.
                os.write(descriptor, str(os.getpid()).encode())
                if prctl:
                    prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM))

            options.setdefault("stdin", DEVNULL)
            return Popen(
                command,
                pass_fds=[descriptor, *pass_fds],
                # Linux can share the cores out by session, and priorities then count only within one.
                start_new_session=outlive,
                process_group=None if outlive else 0,
                preexec_fn=in_child,
                **options,
            )
