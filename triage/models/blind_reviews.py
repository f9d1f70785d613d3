"""How Lantern checks its model: a random sample of what it let by, counts of verdicts, and drift."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from triage.models.cases import Why
from triage.models.forums import Forum
from triage.models.posts import Level, Score


class BlindReview(models.Model):
    """A live post that opened no case, and was picked by chance for a person to read."""

    score = models.OneToOneField(Score, models.CASCADE, primary_key=True, related_name="blind_review")
    forum = models.ForeignKey(Forum, models.PROTECT, related_name="+", db_index=False)
    chance = models.FloatField(help_text="That it had of being picked.")
    lot = models.FloatField(help_text="Random. The lowest is drawn first, so those read are a fair sample.")
    scored_at = models.DateTimeField()
    drawn = models.BooleanField(default=False)
    reviewed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(chance__gt=0, chance__lte=1), name="a_chance")]
        indexes = [
            models.Index(fields=["lot"], condition=Q(drawn=False), name="to_draw"),
            models.Index(fields=["scored_at"], condition=Q(reviewed=False), name="to_review"),
        ]


class VerdictCount(models.Model):
    """Numbers that name nobody, so erasure and retention leave the estimates as they were.

    Rows add up. Writers only insert, a negative number to take something back, and so never wait.
    """

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(db_index=True, help_text="On which the posts were scored, in UTC.")
    language = models.CharField(max_length=10, blank=True)
    level = models.CharField(max_length=10, choices=Level, blank=True, help_text="The model's.")
    why = models.CharField(max_length=20, choices=Why)
    chance = models.FloatField()

    sampled = models.IntegerField(default=0)
    lapsed = models.IntegerField(default=0)
    judged = models.IntegerField(default=0)
    urgent = models.IntegerField(default=0)
    false_alarms = models.IntegerField(default=0, help_text="Cases, where the others count posts.")
    unsupported = models.IntegerField(default=0, help_text="Not scored, for their language.")
    merged = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["day"], condition=Q(merged=False), name="verdicts_to_merge")]


class Drifting(models.TextChoices):
    URGENT = "urgent", "Posts that the model calls moderate or severe"
    FLAGGED = "flagged", "Posts in which the model sees any sign of risk"
    QUEUED = "queued", "Posts that the model sends to the queue"
    UNSUPPORTED = "unsupported", "Posts in languages that the model cannot read"


class DriftWarning(models.Model):
    """A kind of post has become much more or much less common in a forum."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="+")
    measure = models.CharField(max_length=30, help_text="One of Drifting, or the code of a language.")
    days = models.PositiveSmallIntegerField(help_text="How many days `after` covers.")
    before = models.FloatField()
    after = models.FloatField()
    at = models.DateTimeField(default=timezone.now)
    noted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-at", "pk"]

    @property
    def rose(self) -> bool:
        return self.after > self.before
