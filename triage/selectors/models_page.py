"""What the admin page of models shows."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from triage import jobs
from triage.models import Pulse
from triage.models.members import TrainingConsent
from triage.models.registry import CANDIDATES, UNDER_WAY, Bundle, Language, Progress, Retraining, Standing
from triage.selectors import comparison, registry

PAST_SHOWN = 20
NEWS_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Work:
    """What the training worker has on hand."""

    latest: Retraining | None
    waiting: list[Bundle]
    """To be checked, or compared for the first time."""
    worker_is_silent: bool

    @property
    def retraining(self) -> Retraining | None:
        return self.latest if self.latest and self.latest.progress in UNDER_WAY else None

    @property
    def failed(self) -> Retraining | None:
        return self.latest if self.latest and self.latest.progress == Progress.FAILED else None

    @property
    def stage(self) -> str:
        """Changes whenever the rest of the page is out of date. Empty when there is no work."""
        steps = [f"{bundle.standing}{bundle.pk}" for bundle in self.waiting]
        return "-".join([*steps, f"retraining{self.retraining.pk}"] if self.retraining else steps)


@dataclass(frozen=True)
class Live:
    language: Language
    bundle: Bundle | None
    fallback: Bundle | None


@dataclass(frozen=True)
class Candidate:
    bundle: Bundle
    comparison: comparison.Comparison | None
    obstacles: list[str]


def _bundles() -> QuerySet[Bundle]:
    return (
        Bundle.objects.select_related("retraining", "created_by")
        .annotate(outdated=registry.OUTDATED)
        .order_by("-pk")
    )


def work() -> Work:
    pulse = Pulse.objects.filter(job=jobs.TRAIN.name, worked_at__gt=timezone.now() - jobs.TRAIN.silent_after)
    return Work(
        Retraining.objects.select_related("started_by").order_by("pk").last(),
        list(Bundle.objects.filter(standing__in=CANDIDATES, compared_at=None).order_by("pk")),
        not pulse.exists(),
    )


def live() -> list[Live]:
    bundles = {bundle.language: bundle for bundle in _bundles().filter(standing=Standing.LIVE)}
    return [Live(language, bundles.get(language), registry.fallback(language)) for language in Language]


def candidates() -> list[Candidate]:
    return [
        Candidate(bundle, found := comparison.comparison(bundle), comparison.obstacles(bundle, found))
        for bundle in _bundles().filter(standing__in=CANDIDATES)
    ]


def past() -> list[Bundle]:
    return list(_bundles().exclude(standing__in=[*CANDIDATES, Standing.LIVE])[:PAST_SHOWN])


def refused() -> Bundle | None:
    """The latest bundle, if it was refused: whoever added it is waiting to hear."""
    latest = Bundle.objects.filter(created_at__gt=timezone.now() - NEWS_FOR).order_by("pk").last()
    return latest if latest and latest.standing == Standing.REFUSED else None


def willing_members() -> int:
    return TrainingConsent.objects.count()
