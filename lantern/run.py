"""`lantern run`: brings up the database, the web server and the workers, and serves until told to stop."""

import socket
from contextlib import ExitStack, suppress
from dataclasses import replace
from select import select

from lantern import postgres, services
from lantern.console import LaunchError, Stopped, say
from lantern.home import Home
from lantern.services import step
from lantern.supervisor import Supervisor, Watched, stop_children

WEB_TRIES = 3


def run(home: Home) -> None:
    with (
        suppress(Stopped),
        services.alone(home),
        services.bound(home.port) as listener,
        ExitStack() as cleanup,
    ):
        home = replace(home, port=listener.getsockname()[1])
        supervisor = Supervisor()
        cleanup.callback(stop_children, home)
        step(supervisor, home, "Getting the encoders ready", "classifiers", "download")
        if not home.shared:
            supervisor.keep(cleanup.enter_context(postgres.running(home)))
            # Again, because clean-up runs backwards and the children must end before their database.
            cleanup.callback(stop_children, home)
        flags = ["--demo"] if home.demo else []
        sign_in = step(supervisor, home, "Preparing the database", "lantern", "prepare", *flags)
        # Not before: if `prepare` refuses this mode, manage.py must go on following the last one.
        home.remember()

        say(f"Starting the web server and the workers. Their logs are in {home.logs}")
        listener.listen()
        web = supervisor.keep(services.web(home, listener))
        for name in services.BACKGROUND:
            supervisor.keep(services.background(home, name))
        _wait_for_web(supervisor, home, web)
        if home.demo:
            say(step(supervisor, home, "Posting the demo forum", "lantern", "demo_post"))

        print(f"\nLantern is running at {home.site_url}  (Ctrl-C stops it)\n\n{sign_in}\n", flush=True)
        cleanup.callback(say, "Stopping.")
        supervisor.watch()


def _wait_for_web(supervisor: Supervisor, home: Home, web: Watched) -> None:
    """Any answer will do: /healthz is 200 only once the workers have reported in as well."""
    with socket.create_connection(("127.0.0.1", home.port)) as probe:
        probe.sendall(b"GET /healthz HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        supervisor.watch(until=lambda: web.deaths >= WEB_TRIES or any(select([probe], [], [], 0)))
    if web.deaths >= WEB_TRIES:
        raise LaunchError(f"The web server does not start. See {home.logs / 'web.log'}")
