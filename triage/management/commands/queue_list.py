import json
from argparse import ArgumentParser
from typing import Any

from triage.actions import concerns
from triage.management.base import LanternCommand
from triage.selectors import queue


class Command(LanternCommand):
    help = "Lists the queue in order, with no text."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, as_json: bool, **options: Any) -> None:
        concerns.surface_waiting_posts()
        cases = queue.listing()
        lines = [
            f"{case['level'] or 'not scored':<11} {case['member']}: {', '.join(case['posts'])}"
            for case in cases
        ]
        self.stdout.write(json.dumps(cases) if as_json else "\n".join(lines) or "The queue is empty.")
