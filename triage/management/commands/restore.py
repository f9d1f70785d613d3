from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from triage.actions import backups
from triage.management.base import LanternCommand


class Command(LanternCommand):
    help = "Restores a backup, less every member who has been erased since. Stop Lantern first."
    # The keys must be the backup's, whatever the database that it replaces was written with.
    requires_keys = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--check", action="store_true", help="Only check the file, the keys and the ledger."
        )
        parser.add_argument("--replace", action="store_true", help="Destroy what the database holds now.")
        parser.add_argument(
            "--ledger-is-lost",
            action="store_true",
            help="Go on without the ledger. Members who were erased since the backup may come back.",
        )

    def handle(self, file: Path, check: bool, replace: bool, ledger_is_lost: bool, **options: Any) -> None:
        if check:
            label = backups.check(file, ledger_is_lost=ledger_is_lost)
            self.stdout.write(f"The backup of {label.made} is whole, and can be restored here.")
            return
        done = backups.restore(file, replace=replace, ledger_is_lost=ledger_is_lost)
        self.stdout.write(f"Restored the backup of {done.label.made}.")
        self.stdout.write(f"Members erased since then, and left out: {done.erased}.")
        self.stdout.write(
            "Send the forums' posts and deletions since then again, and check staff accounts and API tokens."
        )
        if done.audit_problem:
            raise CommandError(f"The audit log in the backup was not intact. {done.audit_problem}")
