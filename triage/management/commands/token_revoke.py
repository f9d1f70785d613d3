from argparse import ArgumentParser
from typing import Any

from triage.actions import forums
from triage.management.base import LanternCommand
from triage.selectors.access import forum_named
from triage.selectors.tokens import live_token_ending


class Command(LanternCommand):
    help = "Revokes one of a forum's API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("forum")
        parser.add_argument("ending", help="the token's last four characters")

    def handle(self, forum: str, ending: str, **options: Any) -> None:
        token = live_token_ending(forum_named(forum), ending)
        forums.revoke_token(token=token)
        self.stdout.write(f"Revoked the token ending in {token.hint}.")
