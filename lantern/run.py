"""`lantern run`: brings up the database, the web server and the workers, and serves until told to stop."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from select import select
from typing import Any

from lantern import postgres
from lantern.console import LaunchError, Stopped, say
from lantern.home import SOURCE, Home
from lantern.locks import locked
from lantern.supervisor import Child, Supervisor, Watched, stop_children

# A worker for each queue, so that neither a scoring backlog nor an import ever delays an alert.
POOLS = {
    "scoring": ["--pool", "solo"],
    "timers": ["--pool", "threads", "-c", "4"],
    "chores": ["--pool", "threads", "-c", "2"],
}
WEB_TRIES = 3


def serve(home: Home) -> None:
    with suppress(Stopped), _alone(home), _bound(home.port) as listener, ExitStack() as cleanup:
        home = replace(home, port=listener.getsockname()[1])
        supervisor = Supervisor()
        cleanup.callback(stop_children, home)
        _step(supervisor, home, "Getting the encoders ready", "classifiers", "download")
        if not os.environ.get("DATABASE_URL"):
            supervisor.keep(cleanup.enter_context(postgres.running(home)))
            # Again, because clean-up runs backwards and the children must end before their database.
            cleanup.callback(stop_children, home)
        flags = ["--demo"] if home.demo else []
        sign_in = _step(supervisor, home, "Preparing the database", "lantern", "prepare", *flags)
        # Not before: if `prepare` refuses this mode, manage.py must go on following the last one.
        home.remember()

        say(f"Starting the web server and the workers. Their logs are in {home.logs}")
        listener.listen()
        web = supervisor.keep(_web(home, listener))
        for worker in _workers(home):
            supervisor.keep(worker)
        _wait_for_web(supervisor, home, web)
        if home.demo:
            say(_step(supervisor, home, "Posting the demo forum", "lantern", "demo_post"))

        print(f"\nLantern is running at {home.site_url}  (Ctrl-C stops it)\n\n{sign_in}\n", flush=True)
        cleanup.callback(say, "Stopping.")
        supervisor.watch()


@contextmanager
def _alone(home: Home) -> Iterator[None]:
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
def _bound(port: int) -> Iterator[socket.socket]:
    """We hold the port and lend it to gunicorn, so that requests merely wait while that restarts."""
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(("127.0.0.1", port))
        except OSError as error:
            raise LaunchError(
                f"Cannot use port {port}: {error.strerror}. Pick another with --port."
            ) from None
        yield listener


def _python(home: Home, name: str, *module: str, **options: Any) -> Child:
    environment = os.environ | home.environment()
    environment |= {"DJANGO_SETTINGS_MODULE": "triage.settings", "PYTHONUNBUFFERED": "1"}
    # Python, Celery and gunicorn all import from the current folder first.
    return Child(home, name, [sys.executable, "-m", *module], env=environment, cwd=SOURCE, **options)


def _web(home: Home, listener: socket.socket) -> Child:
    settings = ["--config", "python:lantern.gunicorn_config", "--bind", f"fd://{listener.fileno()}"]
    return _python(
        home, "web", "gunicorn", *settings, "triage.wsgi", pass_fds=[listener.fileno()], umask=0o077
    )


def _workers(home: Home) -> Iterator[Child]:
    celery = ["celery", "-A", "worker"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    for queue, pool in POOLS.items():
        yield _python(
            home, queue, *celery, "worker", "-Q", queue, "-n", f"{queue}@%h", *pool, *quiet, umask=0o077
        )
    yield _python(home, "beat", *celery, "beat", umask=0o077)


def _step(supervisor: Supervisor, home: Home, doing: str, *module: str) -> str:
    """Runs a command with its errors and progress on the terminal, and returns what it printed."""
    say(f"{doing}.")
    # Not a log: `prepare` prints passwords.
    with tempfile.TemporaryFile("w+", dir=home.state) as output:
        step = _python(home, "step", *module, stdout=output)
        step.start()
        supervisor.watch(until=lambda: not step.alive())
        output.seek(0)
        printed = output.read().strip("\n")
    if step.process and step.process.returncode:
        raise LaunchError(f"{doing} failed, for the reason above.\n{printed}".strip())
    return printed


def _wait_for_web(supervisor: Supervisor, home: Home, web: Watched) -> None:
    """Any answer will do: /healthz is 200 only once the workers have reported in as well."""
    with socket.create_connection(("127.0.0.1", home.port)) as probe:
        probe.sendall(b"GET /healthz HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        supervisor.watch(until=lambda: web.deaths >= WEB_TRIES or any(select([probe], [], [], 0)))
    if web.deaths >= WEB_TRIES:
        raise LaunchError(f"The web server does not start. See {web.service.log.path}")
