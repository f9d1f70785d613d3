from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from triage.models.forums import Forum
from triage.models.staff import User


class Stage(models.TextChoices):
    WAITING = "waiting"
    CHECKING = "checking"
    ASKING = "asking", "Needs your answer"
    READING = "reading"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"


WORKING = (Stage.WAITING, Stage.CHECKING, Stage.READING)
UNFINISHED = (*WORKING, Stage.ASKING)


class Import(models.Model):
    """An upload, and then its report. It never holds the file's name, which can be a member's."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="imports")
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    dry_run = models.BooleanField()
    size = models.BigIntegerField()
    has_consent_list = models.BooleanField()
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.WAITING)
    answers = models.JSONField(default=dict, help_text="Emptied at the end: one can be a member's id.")
    questions = models.JSONField(default=list)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Since a row was last dealt with.")
    format = models.CharField(max_length=30, blank=True)
    unit = models.CharField(max_length=10, blank=True)
    columns = models.JSONField(default=dict)
    of_one_person = models.BooleanField(default=False)
    rows = models.BigIntegerField(default=0)
    granted = models.BigIntegerField(default=0)
    counts = models.JSONField(default=dict, help_text="How many rows have had each outcome.")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    @property
    def rows_done(self) -> int:
        return sum(self.counts.values())

    @property
    def is_working(self) -> bool:
        return self.stage in WORKING

    @property
    def is_finished(self) -> bool:
        return self.stage not in UNFINISHED


class LeftOut(models.Model):
    """The rows of one batch that were left out for one reason."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="left_out")
    reason = models.CharField(max_length=20)
    numbers = ArrayField(models.BigIntegerField())

    class Meta:
        ordering = ["pk"]


class FilePart(models.Model):
    """An encrypted piece of an upload, on its way to a worker that may be on another machine."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    file = models.CharField(max_length=10)
    data = models.BinaryField()
