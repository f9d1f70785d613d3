"""Creates, starts and stops the cluster, which every command on one home shares."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lantern.console import LaunchError
from lantern.home import DATABASE_USER, DEMO_DATABASE, REAL_DATABASE, SOCKET_NAME, Home
from lantern.locks import ProcessLock, is_held, locked
from lantern.logs import Log
from lantern.postgres import programs

START_SECONDS = 300  # Recovery after a crash replays the log since the last checkpoint.
# A fast shutdown can hang during crash recovery. An immediate one loses nothing that was committed.
STOP_SECONDS = 15
FAST_SHUTDOWN, IMMEDIATE_SHUTDOWN = signal.SIGINT, signal.SIGQUIT
# Given on the command line, where they outrank any edit of postgresql.conf.
SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    # Relative to the data folder, so that the length of the home's path does not matter.
    "unix_socket_directories": "..",
    "unix_socket_permissions": "0700",
    # An error quotes values in its message, and rows in its detail. For this setting, LOG ranks above ERROR.
    "log_min_messages": "log",
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "log_statement": "none",
    "log_min_duration_statement": "-1",
    "log_parameter_max_length": "0",
    "log_parameter_max_length_on_error": "0",
    "log_checkpoints": "off",
    "log_destination": "stderr",
    "logging_collector": "off",
    # After a crash, one flush of the disk is seconds quicker than one for each file.
    "recovery_init_sync_method": "syncfs" if sys.platform == "linux" else "fsync",
}


class Cluster:
    name = "postgres"

    def __init__(self, home: Home) -> None:
        self.home = home
        self.data = home.cluster / "data"
        self.log = Log(home.logs / "postgres.log")
        self.server = ProcessLock(home.locks / "postgres")
        self._control = home.locks / "postgres-control"
        self.users = home.locks / "postgres-users"
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Returns once the cluster takes connections, creating and starting it as needed."""
        with locked(self._control):
            if not self.data.exists():
                self._stop()
                self._create()
            deadline = time.monotonic() + START_SECONDS
            launched = False
            while not self.ready():
                if not self.alive():
                    if launched:
                        raise LaunchError(f"PostgreSQL did not start:\n{self.log.tail()}")
                    self._stop()
                    self._launch()
                    launched = True
                if time.monotonic() > deadline:
                    raise LaunchError(f"PostgreSQL is not ready after {START_SECONDS} s:\n{self.log.tail()}")
                time.sleep(0.02)

    def alive(self) -> bool:
        self.home.socket_folder()  # Puts back a link that a cleaner of /tmp took.
        # After a SIGTERM the server refuses new connections, yet waits for ever for the open ones.
        return self.server.alive() and self._status() != "stopping"

    def ready(self) -> bool:
        # A killed server leaves its status behind, so the socket has the last word.
        return self._status() == "ready" and self._listening()

    def stop_if_unused(self) -> None:
        with locked(self._control):
            if is_held(self.users):
                return
            self._stop()

    def _stop(self) -> None:
        self.server.stop(STOP_SECONDS, first=FAST_SHUTDOWN, then=IMMEDIATE_SHUTDOWN)
        if self._process:
            self._process.wait(STOP_SECONDS)

    def _listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as client:
            return client.connect_ex(str(self.home.socket_folder() / SOCKET_NAME)) == 0

    def _status(self) -> str | None:
        """What the server that we last started says of itself, on the line that pg_ctl reads too."""
        try:
            lines = (self.data / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return None
        return "".join(lines[7:8]).strip() if lines[:1] == [str(self.server.pid())] else None

    def _launch(self) -> None:
        if self._status() is not None:
            # Our last server was killed, and its free lock proves that all of it is gone. PostgreSQL
            # would go by the pid alone, which a zombie or, after a reboot, a stranger can have.
            (self.home.cluster / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
            (self.data / "postmaster.pid").unlink()
        folder = programs.of_version(int((self.data / "PG_VERSION").read_text()))
        settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
        with self._reachable() as (cluster, descriptor), self.log.open() as log:
            self._process = self.server.start(
                [str(folder / "postgres"), "-D", str(cluster / "data"), *settings],
                outlive=True,
                stdout=log,
                stderr=log,
                pass_fds=[descriptor],
                **programs.run_as(self.data.stat().st_uid),
            )

    def _create(self) -> None:
        """Builds the cluster aside and renames it, so that an interruption leaves no half of one."""
        folder = programs.newest()
        owner = programs.new_owner()
        self.home.cluster.mkdir(mode=0o700, exist_ok=True)
        if owner != os.geteuid():
            os.chown(self.home.cluster, owner, programs.group_of(owner))
        draft = self.home.cluster / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        letters = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        # Trust is safe here: the one way in is a socket in a folder that only its owner can enter.
        access = [f"--username={DATABASE_USER}", "--auth-local=trust", "--auth-host=reject"]
        text = ["--encoding=UTF8", "--locale=C", f"--lc-ctype={letters}"]
        databases = f"CREATE DATABASE {REAL_DATABASE}\nCREATE DATABASE {DEMO_DATABASE}\n"
        with self._reachable() as (cluster, descriptor):
            where = ["-D", str(cluster / draft.name)]
            for program, arguments, statements in (
                ("initdb", [*where, *access, *text, "--no-sync"], ""),
                (
                    "postgres",
                    ["--single", *where, "--exit_on_error=on", "--fsync=off", "postgres"],
                    databases,
                ),
            ):
                # Under the server's lock, so that the next start can end a step that we leave behind.
                step = self.server.start(
                    [str(folder / program), *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    pass_fds=[descriptor],
                    **programs.run_as(owner),
                )
                errors = step.communicate(statements.encode())[1].decode(errors="replace")
                if step.returncode:
                    raise LaunchError(f"The database could not be created in {self.data}:\n{errors}")
        os.sync()  # One flush, where initdb would wait for a thousand.
        draft.rename(self.data)

    @contextmanager
    def _reachable(self) -> Iterator[tuple[Path, int]]:
        """A path to the cluster's folder that works for its owner, and the descriptor that it rests on.

        Under root the owner is another account, which may not pass through the folders above, such as
        /root. An inherited descriptor leads straight in, and no permission has to be loosened.
        """
        descriptor = os.open(self.home.cluster, os.O_RDONLY)
        try:
            by_descriptor = Path(f"/proc/self/fd/{descriptor}")
            needed = os.geteuid() == 0 and by_descriptor.exists()
            yield by_descriptor if needed else self.home.cluster, descriptor
        finally:
            os.close(descriptor)


@contextmanager
def running(home: Home) -> Iterator[Cluster]:
    """Keeps the home's cluster up for the block. Of the commands that overlap, the last one stops it."""
    cluster = Cluster(home)
    try:
        with locked(cluster.users, shared=True):
            cluster.start()
            yield cluster
    finally:
        cluster.stop_if_unused()
