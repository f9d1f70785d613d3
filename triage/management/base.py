from typing import Any

from django.core.management.base import BaseCommand, CommandError

from triage.errors import Refused
from triage.selectors import installation


class LanternCommand(BaseCommand):
    """Prints an action's refusal as a one-line error."""

    requires_keys = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.requires_keys and not options.get("new_keys"):
                installation.require_keys()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
