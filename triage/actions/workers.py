"""The list of workers, which each of them keeps up."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from triage.models.deployment import Worker

FORGET_AFTER = timedelta(hours=1)


def join(name: str, *, queue: str, host: str) -> None:
    now = timezone.now()
    fresh = {"queue": queue, "host": host, "started_at": now, "well_at": now, "posts_read": 0}
    Worker.objects.update_or_create(
        name=name, defaults=fresh | {"restarts": F("restarts") + 1}, create_defaults=fresh
    )


def report(name: str, stuck_for: timedelta, posts_read: int) -> bool:
    """False if the worker had been forgotten."""
    well_at = timezone.now() - stuck_for
    return bool(Worker.objects.filter(name=name).update(well_at=well_at, posts_read=posts_read))


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def forget_lost_workers() -> None:
    """A machine that was switched off for good never says so."""
    Worker.objects.filter(well_at__lt=timezone.now() - FORGET_AFTER).delete()
