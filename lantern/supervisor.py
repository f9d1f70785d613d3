"""Keeps processes running: starts them, restarts one that dies or hangs, and stops them all."""

import math
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Protocol

from lantern.console import LaunchError, say
from lantern.heartbeat import Heartbeat
from lantern.home import Home
from lantern.locks import ProcessLock
from lantern.logs import Log

TICK_SECONDS = 0.1
STOP_SECONDS = 8
FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 30
# A process that lived this long has recovered, and its next restart is quick again.
STEADY_SECONDS = 60


class Service(Protocol):
    name: str
    log: Log

    def start(self) -> None: ...

    def alive(self) -> bool: ...


class Child:
    """A command and its descendants. Its output goes to its log, unless `stdout` is among the options."""

    def __init__(
        self,
        home: Home,
        name: str,
        command: Sequence[str],
        heartbeat: Heartbeat | None = None,
        **options: Any,
    ) -> None:
        self.name = name
        self.log = Log(home.logs / f"{name}.log")
        self.process: subprocess.Popen[bytes] | None = None
        self._lock = ProcessLock(home.locks / f"child-{name}")
        self._command = command
        self._heartbeat = heartbeat
        self._options = options

    def start(self) -> None:
        # Descendants can outlive a killed process, as gunicorn's workers do.
        self._lock.send(signal.SIGKILL)
        if self._heartbeat:
            self._heartbeat.reset()
        with ExitStack() as files:
            log = None if "stdout" in self._options else files.enter_context(self.log.open())
            options: dict[str, Any] = {"stdout": log, "stderr": log} | self._options
            self.process = self._lock.start(self._command, **options)

    def alive(self) -> bool:
        """One that has hung is killed here, and so is soon found dead."""
        running = self.process is not None and self.process.poll() is None
        if running and self._heartbeat and self._heartbeat.missed():
            say(f"{self.name} has hung, and is being killed.", "error")
            self._lock.send(signal.SIGKILL)
            self._heartbeat.reset()
        return running


def stop_children(home: Home) -> None:
    """Ends every child on this home, also those of a supervisor that was killed."""
    children = [ProcessLock(path) for path in home.locks.glob("child-*")]
    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.send(number)
        for child in children:
            child.wait(deadline - time.monotonic())


@dataclass
class Watched:
    service: Service
    started_at: float
    deaths: int = 0
    restart_at: float | None = None

    def check(self, now: float) -> None:
        self.service.log.cap()
        if self.restart_at is None and not self.service.alive():
            tail = self.service.log.tail()
            self._died(now, f"The end of {self.service.log.path}:\n{tail}" if tail else "")
        elif self.restart_at is not None and now >= self.restart_at:
            self.started_at, self.restart_at = now, None
            try:
                self.service.start()
            except (LaunchError, OSError) as error:
                self._died(now, str(error))

    def _died(self, now: float, reason: str) -> None:
        self.deaths = self.deaths + 1 if now - self.started_at < STEADY_SECONDS else 1
        delay = min(FIRST_DELAY_SECONDS * 2 ** min(self.deaths - 1, 10), LONGEST_DELAY_SECONDS)
        self.restart_at = now + delay
        say(f"{self.service.name} stopped, and restarts in {delay:g} s. {reason}".strip(), "warning")


class Supervisor:
    def __init__(self) -> None:
        self._watched: list[Watched] = []

    def keep(self, service: Service) -> Watched:
        """Starts the service, and restarts it whenever it dies during `watch`."""
        service.start()
        self._watched.append(Watched(service, time.monotonic()))
        return self._watched[-1]

    def watch(self, until: Callable[[], bool] = lambda: False, seconds: float = math.inf) -> None:
        deadline = time.monotonic() + seconds
        while not until() and time.monotonic() < deadline:
            for watched in self._watched:
                watched.check(time.monotonic())
            time.sleep(TICK_SECONDS)
