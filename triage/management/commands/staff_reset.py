from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from triage.actions import credentials
from triage.errors import Refused
from triage.management.base import LanternCommand
from triage.selectors.staff import user_called


class Command(LanternCommand):
    help = "Prints, as the last line, a one-time link with which someone chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("login", help="their user name or e-mail address")
        parser.add_argument("--second-factor", action="store_true", help="also clear a lost second factor")

    def handle(self, login: str, second_factor: bool, **options: Any) -> None:
        user = user_called(login)
        if user is None:
            raise Refused(f"Nobody on the staff has the user name or address {login}.")
        with transaction.atomic():
            link = credentials.issue_reset_link(user=user, actor=None)
            if second_factor:
                credentials.clear_second_factor(user=user, actor=None)
                self.stdout.write(f"{user} is signed out, and can set up two-step sign-in afresh.")
        self.stdout.write(f"{user} can choose a new password with this one-time link:\n{link}")
