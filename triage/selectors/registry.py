"""The bundles in the registry, and the retrainings that made them."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from triage.models import Member
from triage.models.members import TrainingConsent
from triage.models.registry import UNDER_WAY, Bundle, BundleFile, Lesson, Retraining, Standing

Files = tuple[bytes, bytes]
"""The contents of `bundle.json` and of `weights.safetensors`."""

OUTDATED = Exists(Lesson.objects.filter(retraining=OuterRef("retraining"), revision=None))
"""For a query on bundles: it learnt from a post that has since been erased or withdrawn."""


def is_outdated(bundle: Bundle) -> bool:
    return Bundle.objects.filter(OUTDATED, pk=bundle.pk).exists()


def live_bundles() -> QuerySet[Bundle]:
    """A language that has none is read by the shipped model."""
    return Bundle.objects.filter(standing=Standing.LIVE)


def live_bundle(language: str) -> Bundle | None:
    return live_bundles().filter(language=language).first()


def a_live_model_is_outdated() -> bool:
    return live_bundles().filter(OUTDATED).exists()


def fallback(language: str) -> Bundle | None:
    """What a rollback returns to. None is the shipped model."""
    replaced = Bundle.objects.filter(~OUTDATED, language=language, standing=Standing.REPLACED)
    return replaced.order_by("promoted_at").last()


def files_of(bundle_id: int) -> Files:
    """Empty, which no check passes, once they have been deleted."""
    stored = BundleFile.objects.filter(pk=bundle_id).values_list("description", "weights").first()
    return (bytes(stored[0]), bytes(stored[1])) if stored else (b"", b"")


def unchecked() -> QuerySet[Bundle]:
    return Bundle.objects.filter(standing=Standing.CHECKING).order_by("pk")


def retraining_under_way() -> Retraining | None:
    return Retraining.objects.filter(progress__in=UNDER_WAY).first()


def training_of(member: Member) -> dict[str, Any]:
    """What a member may know of their part in training."""
    consent = TrainingConsent.objects.filter(member=member).first()
    kept = member.lessons.filter(retraining__bundles__file__isnull=False)
    return {
        "allowed": consent is not None,
        "since": consent.at if consent else None,
        "posts_learnt": kept.exclude(revision=None).values("revision").distinct().count(),
        "awaits_retraining": kept.filter(revision=None).exists(),
    }
