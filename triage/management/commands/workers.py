from typing import Any

from django.core.management.base import CommandError

from triage.management.base import LanternCommand
from triage.models.deployment import Worker
from triage.selectors import health


class Command(LanternCommand):
    help = "Lists the workers of every machine, and exits 1 if one is hung or lost."

    def handle(self, **options: Any) -> None:
        unwell = set(health.unwell_workers())
        for worker in Worker.objects.all():
            state = f"no sign of life since {worker.well_at:%H:%M:%S} UTC" if worker in unwell else "well"
            self.stdout.write(f"{worker.name:<18} on {worker.host}: {state}, {worker.restarts} restarts")
        if unwell:
            raise CommandError(f"Workers that are hung or lost: {len(unwell)}.")
