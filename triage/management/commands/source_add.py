from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from triage.actions import forums
from triage.management.base import LanternCommand


class Command(LanternCommand):
    help = "Registers a forum and prints its API token as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **options: Any) -> None:
        with transaction.atomic():
            forum = forums.add_forum(name=name)
            token = forums.issue_token(forum=forum)
        self.stdout.write(f"Added {forum}. Its API token is shown only this once:\n{token}")
