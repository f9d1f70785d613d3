import time
from argparse import ArgumentParser
from typing import Any

from django.db import OperationalError, connection

from lantern.console import say
from triage.actions import restored, site
from triage.management.base import LanternCommand
from triage.selectors import installation


class Command(LanternCommand):
    help = "Waits until the database is up and prepared, and fails if this machine has other keys than it."
    requires_keys = False
    requires_system_checks = ["security"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--without-ledger", action="store_true", help="This machine needs no ledger.")

    def handle(self, without_ledger: bool, **options: Any) -> None:
        said = None
        while reason := _not_yet(without_ledger):
            if reason != said:
                say(said := reason, "warning")
            connection.close()
            time.sleep(1)


def _not_yet(without_ledger: bool) -> str | None:
    try:
        if not installation.is_prepared():
            return "The database is not ready for this version. Waiting for `lantern prepare`."
        installation.require_keys()
        site.fix_mode(demo=False)
        if not without_ledger:
            installation.require_ledger()
            restored.erase_again()
    except OperationalError as error:
        return f"Waiting for PostgreSQL. {error}"
    return None
