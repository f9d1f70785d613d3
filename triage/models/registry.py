"""Trained models, what they learnt from, and how they compare. The shipped ones have no row."""

import uuid

from django.db import models
from django.db.models import Q, Value
from django.utils import timezone

from triage.models.members import Member
from triage.models.posts import Level, Revision
from triage.models.staff import User


class Language(models.TextChoices):
    EN = "en", "English"
    ES = "es", "Spanish"


class Progress(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNDER_WAY = (Progress.WAITING, Progress.RUNNING)


class Retraining(models.Model):
    token = models.UUIDField(
        default=uuid.uuid4,
        unique=True,
        help_text="Written into its bundle, and so into any trained from that.",
    )
    language = models.CharField(max_length=10, choices=Language)
    progress = models.CharField(max_length=10, choices=Progress, default=Progress.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True)
    posts = models.PositiveIntegerField(default=0)
    members = models.PositiveIntegerField(default=0)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Value(1), condition=Q(progress__in=UNDER_WAY), name="one_retraining_at_a_time"
            )
        ]


class Lesson(models.Model):
    """A post that a retraining learnt from.

    However the post or its member is erased, the row stays and names neither. Such a lost lesson is what
    marks the bundles for retraining.
    """

    retraining = models.ForeignKey(Retraining, models.CASCADE, related_name="lessons")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="lessons")
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["retraining"], condition=Q(revision=None), name="lost_lessons")]


class Standing(models.TextChoices):
    CHECKING = "checking", "Being checked"
    SHADOW = "shadow", "In shadow"
    LIVE = "live"
    REPLACED = "replaced"
    REFUSED = "refused"
    DISCARDED = "discarded"


CANDIDATES = (Standing.CHECKING, Standing.SHADOW)


class Bundle(models.Model):
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.CHECKING)
    language = models.CharField(max_length=10, choices=Language, blank=True, help_text="Empty until checked.")
    version = models.CharField(max_length=100, blank=True)
    retraining = models.ForeignKey(
        Retraining,
        models.PROTECT,
        null=True,
        related_name="bundles",
        help_text="That its weights descend from.",
    )
    added = models.BooleanField(help_text="It was made outside the app.")
    problem = models.TextField(blank=True, help_text="Why Lantern refused or discarded it.")
    hard_cases = models.JSONField(default=list)
    compared_with = models.CharField(max_length=100, blank=True, help_text="The live model's version.")
    compared_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    promoted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["language"], condition=Q(standing=Standing.LIVE), name="one_live_bundle"
            )
        ]

    def __str__(self) -> str:
        return f"Model {self.pk}"

    @property
    def fails_hard_cases(self) -> bool:
        return any(mark["right"] < mark["needed"] for mark in self.hard_cases)


FILE_NAMES = ("bundle.json", "weights.safetensors")


class BundleFile(models.Model):
    """Deleted once its bundle can no longer serve, since weights can hold something of what they learnt."""

    bundle = models.OneToOneField(Bundle, models.CASCADE, primary_key=True, related_name="file")
    description = models.BinaryField()
    weights = models.BinaryField()


class ShadowScore(models.Model):
    """A post as a candidate and the live model read it. Only their comparison ever looks at this."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="shadow_scores", db_index=False)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    level = models.CharField(max_length=10, choices=Level)
    expected_rank = models.FloatField(help_text="From 0 for none to 3 for severe.")
    live_level = models.CharField(max_length=10, choices=Level)
    recent = models.BooleanField(default=False, help_text="It is among the latest live posts.")
    team_level = models.CharField(
        max_length=10, choices=Level, blank=True, help_text="Empty if not compared."
    )
    weight = models.FloatField(default=0, help_text="How many posts the judged post stands for.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bundle", "revision"], name="one_shadow_score")]


class Rereading(models.Model):
    """A language's model has changed, and the new one is still to read the open cases."""

    language = models.CharField(max_length=10, choices=Language, primary_key=True)
    due_at = models.DateTimeField()
    after_member = models.BigIntegerField(default=0)
