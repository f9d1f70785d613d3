"""Whether the background jobs are doing their work."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from lantern import heartbeat
from triage import jobs
from triage.models import Pulse, Reading, Revision
from triage.models.deployment import Worker

STALLED_AFTER = timedelta(minutes=2)


@dataclass(frozen=True)
class Health:
    scoring: bool
    timers: bool


def check() -> Health:
    now = timezone.now()
    worked = dict(Pulse.objects.values_list("job", "worked_at"))

    def alive(job: jobs.Job) -> bool:
        last = worked.get(job.name)
        return last is not None and now - last < job.silent_after

    return Health(
        scoring=alive(jobs.SCORE) and not _live_posts_are_stuck(),
        timers=all(map(alive, (jobs.DEADLINES, jobs.DELIVER, jobs.SEAL))),
    )


def scorer_is_stalled() -> bool:
    """After a restart the scorer has two minutes to load its model and catch up before anyone is paged."""
    limit = timezone.now() - STALLED_AFTER
    if not Pulse.objects.filter(job=jobs.DEADLINES.name, steady_since__lte=limit).exists():
        return False
    return (
        _live_posts_are_stuck() or not Pulse.objects.filter(job=jobs.SCORE.name, worked_at__gt=limit).exists()
    )


def unwell_workers() -> QuerySet[Worker]:
    """Hung, dead or cut off from the database. It shows well before the supervisor steps in."""
    patience = max(heartbeat.hung_after() / 3, 8)
    return Worker.objects.filter(well_at__lt=timezone.now() - timedelta(seconds=patience))


def longest_wait() -> timedelta:
    """Of the live posts that the model has yet to read."""
    waiting = Revision.objects.filter(reading=Reading.PENDING, live=True).order_by("pk")
    oldest = waiting.values_list("received_at", flat=True).first()
    return timezone.now() - oldest if oldest else timedelta()


def _live_posts_are_stuck() -> bool:
    return longest_wait() > STALLED_AFTER
