"""A drill's own PostgreSQL and Redis, each on a free port of loopback and behind a password."""

import os
import secrets
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
import redis

from drills.waiting import Patience
from lantern import system
from lantern.locks import ProcessLock
from lantern.postgres import programs

START_SECONDS = 300


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A process that ends with the drill, even if that is killed."""

    def __init__(self, folder: Path, name: str, command: list[str], **options: Any) -> None:
        self.log = folder / f"{name}.log"
        self._lock = ProcessLock(folder / f"{name}.lock")
        self._command, self._options = command, options
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self.log.open("ab") as log:
            self._process = self._lock.start(self._command, stdout=log, stderr=log, **self._options)

    def stop(self, number: int = signal.SIGTERM) -> None:
        if self._process:
            self._lock.stop(30, first=number)
            self._process.wait()

    def kill(self) -> None:
        """With its descendants, which PostgreSQL puts in groups of their own."""
        if self._process:
            parent = psutil.Process(self._process.pid)
            parent.suspend()
            for process in (*parent.children(recursive=True), parent):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.wait()
            self._lock.wait(30)


class Postgres(Server):
    def __init__(self, folder: Path, data: Path, settings: list[str]) -> None:
        self.port, self.password = free_port(), secrets.token_hex(16)
        self._programs, self._data, self._owner = programs.newest(), data, programs.new_owner()
        where = ["--listen_addresses=127.0.0.1", f"--port={self.port}", "--unix_socket_directories="]
        command = [str(self._programs / "postgres"), "-D", str(data / "data"), *where, *settings]
        super().__init__(folder, "postgres", command, **programs.run_as(self._owner))

    def create(self, *databases: str) -> None:
        (password := self._data / "password").write_text(self.password)
        for path in (self._data, password):
            os.chown(path, self._owner, -1)
        access = ["--username=lantern", "--auth=scram-sha-256", f"--pwfile={password}"]
        subprocess.run(
            [self._programs / "initdb", self._data / "data", *access, "--encoding=UTF8", "--no-sync"],
            stdout=subprocess.DEVNULL,
            check=True,
            **programs.run_as(self._owner),
        )
        self.start()
        with self._connect() as server:
            for name in databases:
                server.execute(f"CREATE DATABASE {name}")

    def start(self) -> None:
        super().start()
        Patience(START_SECONDS).wait_for("PostgreSQL to start", self._answers)

    def stop(self, number: int = signal.SIGINT) -> None:
        super().stop(number)

    def _connect(self) -> psycopg.Connection:
        url = f"postgresql://lantern:{self.password}@127.0.0.1:{self.port}/postgres"
        return psycopg.connect(url, autocommit=True)

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), self._connect():
            return True
        return False


class Redis(Server):
    def __init__(self, folder: Path) -> None:
        self.port, self.password = free_port(), secrets.token_hex(16)
        settings = folder / "redis.conf"
        settings.write_text(f'bind 127.0.0.1\nport {self.port}\nsave ""\nrequirepass {self.password}\n')
        super().__init__(folder, "redis", [system.redis(), str(settings)], cwd=folder)
        self.client = redis.Redis("127.0.0.1", self.port, password=self.password)

    def start(self) -> None:
        super().start()
        Patience(START_SECONDS).wait_for("Redis to start", self._answers)

    def _answers(self) -> bool:
        with suppress(redis.ConnectionError):
            return bool(self.client.ping())
        return False
