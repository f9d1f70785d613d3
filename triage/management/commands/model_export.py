from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from triage.actions import registry
from triage.errors import Refused
from triage.management.base import LanternCommand
from triage.models.registry import FILE_NAMES, Bundle


class Command(LanternCommand):
    help = (
        "Writes a model of the registry to a new folder, for `python -m classifiers`. No erasure reaches it."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, help="as on the page of models")
        parser.add_argument("folder", type=Path)

    def handle(self, number: int, folder: Path, **options: Any) -> None:
        if not (bundle := Bundle.objects.filter(pk=number).first()):
            raise Refused(f"There is no model {number}.")
        files = registry.export(bundle=bundle)
        try:
            folder.mkdir(mode=0o700, parents=True)
            for name, content in zip(FILE_NAMES, files, strict=True):
                (folder / name).write_bytes(content)
        except OSError as error:
            raise Refused(f"Cannot write {folder}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {bundle.version} to {folder}.")
