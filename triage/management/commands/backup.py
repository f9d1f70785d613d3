from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from triage.actions import backups
from triage.management.base import LanternCommand


class Command(LanternCommand):
    help = "Writes an encrypted copy of the database, while Lantern runs. Prints its path as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, help="A new file, or a folder in which to name one by the time."
        )

    def handle(self, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"lantern-{timezone.now():%Y%m%dT%H%M%SZ}.backup"
        backups.back_up(path)
        self.stdout.write("Restoring it takes the keys and the ledger, which are not in it. Keep them apart.")
        self.stdout.write(str(path))
