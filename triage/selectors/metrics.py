"""Figures for Prometheus. Each comes from an index of unfinished work, never from a scan of posts."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import DatabaseError, InterfaceError
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from triage import jobs
from triage.models import Alert, AuditEntry, Case, Delivery, Pulse, Reading, Revision, State
from triage.models.cases import BANDS
from triage.models.deployment import Worker
from triage.selectors import health

COUNT_UP_TO = 100_000
"""An import can leave millions of posts waiting."""


class Figures(Collector):
    """The same from every web process, since they all come from the database."""

    def collect(self) -> list[Metric]:
        try:
            found = health.check()
            figures = [*_posts(), *_cases(), *_pages(), *_jobs(), *_workers()]
            parts = {"database": True, "scoring": found.scoring, "timers": found.timers}
        except (DatabaseError, InterfaceError):
            figures, parts = [], dict.fromkeys(["database", "scoring", "timers"], False)
        return [_by("part", "healthy", "1 if this part of /healthz works.", parts.items()), *figures]


def _one(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"lantern_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Iterable[tuple[object, float]]) -> Metric:
    family = GaugeMetricFamily(f"lantern_{name}", meaning, labels=[label])
    for each, value in values:
        family.add_metric([str(each)], value)
    return family


def _count(rows: QuerySet[Any]) -> int:
    return rows.order_by().values("pk")[:COUNT_UP_TO].count()


def _posts() -> Iterator[Metric]:
    pending = Revision.objects.filter(reading=Reading.PENDING)
    waiting = [(kind, _count(pending.filter(live=kind == "live"))) for kind in ("live", "history")]
    yield _by("kind", "posts_waiting", "Posts and edits that the model has yet to read.", waiting)
    longest = health.longest_wait().total_seconds()
    yield _one("posts_longest_wait_seconds", "How long the oldest live one has waited.", longest)
    received = Revision.with_expired.aggregate(last=Max("pk"))["last"] or 0
    yield _one("posts_latest_number", "The number of the latest post or edit. They count up.", received)


def _cases() -> Iterator[Metric]:
    queued = Case.objects.filter(state=State.QUEUED).values_list("band")
    counts = queued.annotate(Count("pk"), late=Count("pk", filter=Q(deadline__lte=timezone.now())))
    bands = dict.fromkeys(BANDS.values(), (0, 0)) | {band: (n, late) for band, n, late in counts}
    yield _by("band", "cases_queued", "Cases in the queue.", ((b, n) for b, (n, _) in bands.items()))
    yield _by("band", "cases_overdue", "Those past their deadline.", ((b, n) for b, (_, n) in bands.items()))


def _pages() -> Iterator[Metric]:
    unanswered = Alert.objects.filter(ended_at=None, acknowledged_at=None)
    yield _one("pages_unacknowledged", "Pages that nobody has answered.", _count(unanswered))
    unsent = Delivery.objects.filter(due_at__isnull=False)
    yield _one("deliveries_unsent", "Messages of pages that have yet to go out.", _count(unsent))
    yield _one("deliveries_failing", "Those whose last attempt failed.", _count(unsent.exclude(error="")))
    unsealed = AuditEntry.objects.filter(position=None)
    yield _one("audit_rows_unsealed", "Audit rows that are not yet in the chain.", _count(unsealed))


def _jobs() -> Iterator[Metric]:
    for field, name, meaning in (
        ("worked_at", "job_success_timestamp_seconds", "When the job last ran without an error."),
        ("answered_at", "job_wake_up_timestamp_seconds", "When a wake-up last came through the broker."),
    ):
        last = dict(Pulse.objects.values_list("job", field))
        times = [(job.name, at.timestamp() if (at := last.get(job.name)) else 0) for job in jobs.JOBS]
        yield _by("job_name", name, meaning, times)


def _workers() -> Iterator[Metric]:
    labels = ["queue", "worker"]
    well = GaugeMetricFamily("lantern_worker_well", "0 if the worker is hung or lost.", labels=labels)
    restarts = CounterMetricFamily("lantern_worker_restarts", "After a crash or a hang.", labels=labels)
    read = CounterMetricFamily("lantern_worker_posts_read", "Posts that it gave the model.", labels=labels)
    unwell = set(health.unwell_workers())
    for worker in Worker.objects.all():
        for family, value in (
            (well, worker not in unwell),
            (restarts, worker.restarts),
            (read, worker.posts_read),
        ):
            family.add_metric([worker.queue, worker.name], value)
    yield from (well, restarts, read)
