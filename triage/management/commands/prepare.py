from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from triage.actions import installation, invitations, restored, site
from triage.demo import accounts
from triage.errors import Refused
from triage.management.base import LanternCommand


class Command(LanternCommand):
    help = "Gets the database ready to serve, and prints how to sign in for the first time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true")
        parser.add_argument(
            "--new-keys", action="store_true", help="The database's keys are lost: go on with this machine's."
        )

    def handle(self, demo: bool, new_keys: bool, **options: Any) -> None:
        if demo != settings.DEMO:
            raise Refused("Start or leave the demo with `scripts/run [--demo]`.")
        call_command("migrate", verbosity=0)
        site.fix_mode(demo=demo)
        installation.record(new_keys=new_keys)
        if erased := restored.erase_again():
            self.stdout.write(f"Erased {erased} members again whom a restored backup had brought back.")
        if demo:
            self.stdout.write("Sign in with one of these user names and passwords:")
            for name, password in accounts.reset_accounts().items():
                self.stdout.write(f"  {name:<9}  {password}")
        elif link := invitations.invite_first_admin():
            self.stdout.write(f"Create the first admin with this one-time link:\n  {link}")
