"""`lantern serve`: this machine's part of a Lantern that runs on several, with its logs on stderr."""

import os
import sys
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import replace

from lantern import services
from lantern.console import LaunchError, Stopped, say
from lantern.home import MASTER_KEY, Home
from lantern.supervisor import Supervisor, stop_children

ROLES = ("web", *services.BACKGROUND)
# Who erases members or seals the audit log.
NEED_THE_LEDGER = {"web", "timers", "chores"}
SWEEP_SECONDS = 60


def serve(home: Home, roles: Collection[str], host: str) -> None:
    uses_ledger = not NEED_THE_LEDGER.isdisjoint(roles)
    needed = ["DATABASE_URL", "CELERY_BROKER_URL", "LANTERN_URL", MASTER_KEY]
    needed += ["LANTERN_LEDGER_URL"] if uses_ledger else []
    if missing := [name for name in needed if not os.environ.get(name)]:
        raise LaunchError(
            f"Set {', '.join(missing)}, as on the other machines. For one machine, use `lantern run`."
        )

    with suppress(Stopped), services.alone(home), ExitStack() as cleanup:
        supervisor = Supervisor()
        listener = cleanup.enter_context(services.bound(home.port, host)) if "web" in roles else None
        cleanup.callback(stop_children, home)
        if {"scoring", "training"} & set(roles):
            services.step(supervisor, home, "Getting the encoders ready", "classifiers", "download")
        flags = [] if uses_ledger else ["--without-ledger"]
        services.step(supervisor, home, "Waiting for the database", "lantern", "await_database", *flags)

        if listener:
            home = replace(home, port=listener.getsockname()[1])
            listener.listen()
            supervisor.keep(services.web(home, listener, stdout=sys.stderr))
        for name in services.BACKGROUND:
            if name in roles:
                supervisor.keep(services.background(home, name, stdout=sys.stderr))
        say(f"Serving {', '.join(roles)}" + (f" on port {home.port} of {host}." if listener else "."))
        while True:
            # An upload that a killed web process left here is out of the chores worker's reach.
            home.drop_stray_uploads()
            supervisor.watch(seconds=SWEEP_SECONDS)
