from typing import Any

from django.core.management.base import BaseCommand, CommandError

from triage.errors import Refused


class LanternCommand(BaseCommand):
    """Prints an action's refusal as a one-line error."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
