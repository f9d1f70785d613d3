from datetime import datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from triage.models.forums import Forum
from triage.models.members import Member


class Level(models.TextChoices):
    NONE = "none", "No sign of risk"
    LOW = "low"
    MODERATE = "moderate"
    SEVERE = "severe"


URGENT_LEVELS = (Level.MODERATE, Level.SEVERE)


class Post(models.Model):
    """Deleted and erased, a post has no revisions. Its row stays, so that sending it again adds nothing."""

    forum = models.ForeignKey(Forum, models.PROTECT, related_name="posts", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="posts", db_index=False)
    external_id = models.CharField(max_length=255)
    thread = models.CharField(max_length=255, blank=True)
    reply_to = models.CharField(max_length=255, blank=True)
    url = models.TextField(blank=True)
    likes = models.PositiveIntegerField(null=True)
    shares = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(db_index=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["forum", "external_id"], name="one_post_per_id")]
        indexes = [
            models.Index(fields=["member", "-created_at"], name="posts_of_member"),
            models.Index(
                fields=["forum", "thread", "created_at"], condition=~Q(thread=""), name="posts_of_thread"
            ),
            models.Index(fields=["forum", "reply_to"], condition=~Q(reply_to=""), name="replies_to_post"),
        ]


class Reading(models.TextChoices):
    """How far the model has got with a revision."""

    PENDING = "pending", "The model has not read this yet"
    SCORED = "scored"
    FAILED = "failed", "The model failed on this post"
    NO_WORDS = "no_words", "The post has no words for the model to read"
    TOO_LONG = "too_long", "The post is too long for the model"
    LANGUAGE = "unsupported_language", "The model was not tested on this language"
    STOPPED = "stopped", "Consent was withdrawn before the model read this"
    EXPIRED = "expired", "Retention has erased these words"


class UnexpiredRevisions(models.Manager["Revision"]):
    def get_queryset(self) -> models.QuerySet["Revision"]:
        return super().get_queryset().exclude(reading=Reading.EXPIRED)


class Revision(models.Model):
    """One wording of a post. The pending ones are the scoring workers' list of work."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField(help_text="In order of arrival, from 1.")
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    digest = models.CharField(max_length=40, help_text="Of the words as they were sent.")
    quoted = ArrayField(models.BigIntegerField(), null=True, help_text="The members whose words it quotes.")
    edited_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField(default=timezone.now)
    live = models.BooleanField()
    reading = models.CharField(max_length=20, choices=Reading, default=Reading.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    surfaced = models.BooleanField(default=False, help_text="It waited too long and was put in the queue.")

    # An expired revision keeps its digest, by which intake tells an edit from a repeat.
    with_expired = models.Manager()
    objects = UnexpiredRevisions()

    class Meta:
        default_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["post", "number"], name="one_revision_per_number")]
        indexes = [
            models.Index(fields=["live", "id"], condition=Q(reading=Reading.PENDING), name="pending"),
            models.Index(
                fields=["received_at"],
                condition=Q(reading=Reading.PENDING, live=True, surfaced=False),
                name="waiting",
            ),
            models.Index(fields=["received_at"], condition=Q(live=True), name="live_by_arrival"),
            GinIndex(fields=["quoted"], condition=Q(quoted__isnull=False), name="quoting"),
        ]

    @property
    def order(self) -> tuple[float, int]:
        return wording_order(self.edited_at, self.number)


def wording_order(edited_at: datetime | None, number: int) -> tuple[float, int]:
    """Edits can arrive in any order, and a wording with no time of edit is older than one that has it."""
    return (edited_at.timestamp() if edited_at else 0, number)


class Score(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="scores", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="scores", db_index=False)
    model = models.CharField(max_length=100)
    language = models.CharField(max_length=10, blank=True)
    level = models.CharField(max_length=10, choices=Level)
    probabilities = models.JSONField()
    relevance = models.FloatField(help_text="How much the post relates to suicide risk, from 0 to 1.")
    about = models.CharField(max_length=10)
    other_at_risk = models.FloatField()
    distress = models.FloatField()
    evidence = models.JSONField(default=list)
    stressors = models.JSONField(default=list)
    topics = ArrayField(
        models.CharField(max_length=20), default=list, help_text="Those likely enough to show."
    )
    queued = models.BooleanField(
        default=False, db_default=False, help_text="It gave a reason for a person to read a live post."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["revision", "model"], name="one_score_per_model")]
        indexes = [models.Index(fields=["member", "-relevance"], name="short_profile")]

    @property
    def stressor_categories(self) -> list[str]:
        return sorted({span["category"] for span in self.stressors})
