from argparse import ArgumentParser
from typing import Any

from triage.actions import forums
from triage.management.base import LanternCommand
from triage.selectors.access import forum_named


class Command(LanternCommand):
    help = "Issues another API token for a forum, and prints it as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("forum")

    def handle(self, forum: str, **options: Any) -> None:
        token = forums.issue_token(forum=forum_named(forum))
        self.stdout.write(f"The token is shown only this once:\n{token}")
