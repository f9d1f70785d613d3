from django.db import models
from django.db.models import Q
from django.utils import timezone

from triage.models.cases import Case
from triage.models.forums import Forum
from triage.models.staff import User
from triage.text.reply_templates import first_templates


class ReplyKit(models.Model):
    """What a forum's replies start from."""

    forum = models.OneToOneField(Forum, models.CASCADE, primary_key=True, related_name="reply_kit")
    crisis_lines = models.TextField(blank=True)
    templates = models.JSONField(default=first_templates, help_text="Each has a name, a title and a text.")


class Progress(models.TextChoices):
    WAITING = "waiting", "Sending"
    UNSURE = "unsure", "Waiting for the forum to confirm"
    SENT = "sent", "Sent"
    FAILED = "failed", "Not sent"
    UNKNOWN = "unknown", "Could not be confirmed"


UNDER_WAY = (Progress.WAITING, Progress.UNSURE)
GIVEN_UP = (Progress.FAILED, Progress.UNKNOWN)


class Reply(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="replies")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    key = models.UUIDField(unique=True, help_text="Made with the form, and sent along with every attempt.")
    title = models.CharField(max_length=255)
    text = models.TextField()
    progress = models.CharField(max_length=10, choices=Progress, default=Progress.WAITING)
    problem = models.CharField(max_length=500, blank=True)
    asked_at = models.DateTimeField(default=timezone.now, help_text="When someone last pressed send.")
    tried_at = models.DateTimeField(null=True, help_text="The last attempt that may have arrived.")
    due_at = models.DateTimeField(null=True, help_text="When a worker next acts on it.")
    sent_at = models.DateTimeField(null=True)
    flagged = models.BooleanField(default=False, help_text="The case was told of this attempt's trouble.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="replies_due")]

    @property
    def under_way(self) -> bool:
        return self.progress in UNDER_WAY

    @property
    def given_up(self) -> bool:
        return self.progress in GIVEN_UP


class Draft(models.Model):
    """A reply as far as it is typed, so that reloading the case loses nothing."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="+", db_index=False)
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.UUIDField()
    title = models.CharField(max_length=255, blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "by"], name="one_draft_each")]
