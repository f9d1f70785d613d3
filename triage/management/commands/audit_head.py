from typing import Any

from triage.management.base import LanternCommand
from triage.selectors import chain


class Command(LanternCommand):
    help = "Prints the audit chain's head. Keep it elsewhere, and give it to audit_verify --head later."

    def handle(self, **options: Any) -> None:
        self.stdout.write(str(chain.head()))
