"""Lantern's processes, as `run` and `serve` start them."""

import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from lantern import heartbeat
from lantern.console import LaunchError, say
from lantern.home import SOURCE, Home
from lantern.locks import locked
from lantern.supervisor import Child, Supervisor, stop_children

# A worker for each queue, so that neither a scoring backlog nor an import ever delays an alert.
# None of these pools forks, which CUDA and the models' threads would not survive.
POOLS = {
    "scoring": ["--pool", "solo"],
    "timers": ["--pool", "threads", "-c", "4"],
    "chores": ["--pool", "threads", "-c", "2"],
    "histories": ["--pool", "solo"],
    "training": ["--pool", "solo"],
}
BACKGROUND = (*POOLS, "beat")


@contextmanager
def alone(home: Home) -> Iterator[None]:
    with ExitStack() as held:
        try:
            lock = held.enter_context(locked(home.locks / "run", wait=False))
        except BlockingIOError:
            pid = (home.locks / "run").read_text()
            raise LaunchError(
                f"Lantern is already running from {home.root}, as process {pid}. "
                "Stop that one, or set LANTERN_HOME to another folder."
            ) from None
        os.ftruncate(lock, 0)
        os.write(lock, str(os.getpid()).encode())
        stop_children(home)
        yield


@contextmanager
def bound(port: int, host: str = "127.0.0.1") -> Iterator[socket.socket]:
    """We hold the port and lend it to gunicorn, so that requests merely wait while that restarts."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise LaunchError(
                f"Cannot use port {port} of {host}: {error.strerror}. Pick another with --port."
            ) from None
        yield listener


def _python(home: Home, name: str, *module: str, env: dict[str, str], **options: Any) -> Child:
    environment = env | os.environ | home.environment()
    environment |= {"DJANGO_SETTINGS_MODULE": "triage.settings", "PYTHONUNBUFFERED": "1"}
    # Python, Celery and gunicorn all import from the current folder first.
    return Child(home, name, [sys.executable, "-m", *module], env=environment, cwd=SOURCE, **options)


def _service(home: Home, name: str, *module: str, env: dict[str, str], **options: Any) -> Child:
    return _python(home, name, *module, env={"LANTERN_LOG_FORMAT": "json"} | env, umask=0o077, **options)


def web(home: Home, listener: socket.socket, **options: Any) -> Child:
    # prometheus_client adds up the web processes' counts through these files.
    counts = home.cache / "metrics"
    shutil.rmtree(counts, ignore_errors=True)
    counts.mkdir(mode=0o700)
    settings = ["--config", "python:lantern.gunicorn_config", "--bind", f"fd://{listener.fileno()}"]
    options |= {"env": {"PROMETHEUS_MULTIPROC_DIR": str(counts)}, "pass_fds": [listener.fileno()]}
    return _service(home, "web", "gunicorn", *settings, "triage.wsgi", **options)


def background(home: Home, name: str, **options: Any) -> Child:
    """A queue's worker, or beat."""
    command = ["beat"]
    if name in POOLS:
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        command = ["worker", "-Q", name, "-n", f"{name}@%h", *POOLS[name], *quiet]
    pulse = heartbeat.Heartbeat(home.locks / f"heartbeat-{name}")
    # Django's checks have just passed, and would load every view again at each restart.
    options |= {"env": {heartbeat.VARIABLE: str(pulse.path), "CELERY_SKIP_CHECKS": "1"}, "heartbeat": pulse}
    return _service(home, name, "celery", "--quiet", "-A", "worker", *command, **options)


def step(supervisor: Supervisor, home: Home, doing: str, *module: str) -> str:
    """Runs a command with its errors and progress on the terminal, and returns what it printed."""
    say(f"{doing}.")
    # Not a log: `prepare` prints passwords.
    with tempfile.TemporaryFile("w+", dir=home.state) as output:
        child = _python(home, "step", *module, env={}, stdout=output)
        child.start()
        supervisor.watch(until=lambda: not child.alive())
        output.seek(0)
        printed = output.read().strip("\n")
    if child.process and child.process.returncode:
        raise LaunchError(f"{doing} failed, for the reason above.\n{printed}".strip())
    return printed
