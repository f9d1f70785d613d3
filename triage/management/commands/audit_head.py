from argparse import ArgumentParser
from typing import Any

from triage.actions import audit
from triage.management.base import LanternCommand
from triage.selectors import chain


class Command(LanternCommand):
    help = "Prints the audit chain's head. Keep it elsewhere, and give it to audit_verify --head later."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--accept-cut",
            action="store_true",
            help="After restoring a backup: record that the log's end was lost, and go on from here.",
        )

    def handle(self, accept_cut: bool, **options: Any) -> None:
        if accept_cut:
            audit.accept_cut()
        self.stdout.write(str(chain.head()))
