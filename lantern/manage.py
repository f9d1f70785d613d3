"""Runs a Django management command against the home's database."""

import os
import sys
from pathlib import Path

import dj_database_url
import django
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connections

from lantern import postgres
from lantern.console import LaunchError
from lantern.home import Home
from lantern.locks import locked

NEED_NO_DATABASE = {"help", "version", "--version", "check", "collectstatic", "diffsettings", "findstatic"}
WAITS_FOR_DATABASE = "await_database"
# These show or change the state of the migrations, so nothing is applied behind their back.
ABOUT_MIGRATIONS = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def execute(home: Home, arguments: list[str]) -> None:
    # Pinned, so that a `run` that starts meanwhile cannot switch this command between demo and real data.
    os.environ.update(home.environment(), DJANGO_SETTINGS_MODULE="triage.settings")
    command = arguments[0] if arguments else "help"
    argv = ["manage.py" if Path(sys.argv[0]).name == "manage.py" else "lantern", *arguments]
    if command in ("help", "--help", "-h") and len(arguments) <= 1:
        print(f"To start Lantern: {argv[0]} run [--demo] [--port N]")
        print(f"On several machines: {argv[0]} serve ROLE..., with the keys from {argv[0]} secrets")
    if command in NEED_NO_DATABASE or {"--help", "-h"} & set(arguments):
        execute_from_command_line(argv)
        return
    if home.shared:
        _connect_to_own_server(must_answer=command != WAITS_FOR_DATABASE)
        execute_from_command_line(argv)
        return
    with postgres.running(home):
        if command not in ABOUT_MIGRATIONS:
            _migrate_if_new(home)
        try:
            execute_from_command_line(argv)
        finally:
            # A pool would otherwise try to reconnect to the cluster that we are about to stop.
            for connection in connections.all(initialized_only=True):
                connection.close_pool()  # type: ignore[attr-defined]


def _connect_to_own_server(*, must_answer: bool) -> None:
    try:
        connection = connections["default"]
        if must_answer:
            connection.ensure_connection()
    except (OperationalError, dj_database_url.ParseError) as error:
        raise LaunchError(f"Cannot use DATABASE_URL: {error}") from None


def _migrate_if_new(home: Home) -> None:
    migrated = home.cluster / "data" / f"{home.database}.migrated"
    with locked(home.locks / "migrate"):
        if not migrated.exists():
            django.setup()
            call_command("migrate", interactive=False, verbosity=0)
            migrated.touch()
