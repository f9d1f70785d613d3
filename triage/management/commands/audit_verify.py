from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from triage.management.base import LanternCommand
from triage.selectors import chain


class Command(LanternCommand):
    help = "Exits 0 if the audit log is intact, and else names the first bad row."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--head", help="A head from audit_head, which the log must still hold.")

    def handle(self, head: str | None, **options: Any) -> None:
        verdict = chain.verify(chain.START if head is None else chain.Head.parse(head))
        if verdict.problem:
            raise CommandError(verdict.problem)
        self.stdout.write(
            f"Intact: {verdict.head.position} sealed rows, and {verdict.unsealed} not yet sealed."
        )
        for row in chain.restores():
            self.stdout.write(
                f"Row {row.pk}: the backup of {row.details['made']} was restored on "
                f"{row.at:%Y-%m-%d at %H:%M} UTC. Any rows in between are lost."
            )
        for cut in chain.accepted_cuts():
            self.stdout.write(f"Row {cut.pk}: a lost end was accepted on {cut.at:%Y-%m-%d at %H:%M} UTC.")
