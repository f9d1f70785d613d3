import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from triage.actions import registry
from triage.errors import Refused
from triage.management.base import LanternCommand
from triage.models.registry import FILE_NAMES, Standing


class Command(LanternCommand):
    help = "Adds a bundle made by `python -m classifiers train` as a candidate, and waits for its check."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--wait", type=int, default=120, metavar="SECONDS", help="for the check, at most")

    def handle(self, folder: Path, wait: int, **options: Any) -> None:
        description, weights = (_read(folder / name) for name in FILE_NAMES)
        bundle = registry.add(files=(description, weights))
        until = time.monotonic() + wait
        while bundle.standing == Standing.CHECKING and time.monotonic() < until:
            time.sleep(0.5)
            bundle.refresh_from_db()
        if bundle.problem:
            raise Refused(f"{bundle} was refused. {bundle.problem}")
        state = "runs in shadow" if bundle.standing == Standing.SHADOW else "waits for the training worker"
        self.stdout.write(f"{bundle} is added, and {state}. See Admin → Models.")


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(registry.LARGEST_BUNDLE + 1)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
