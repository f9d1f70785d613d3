"""An admin's look at a decision. Both tables hold free text, so they hang from it and are erased with it."""

from django.db import models
from django.utils import timezone

from triage.models.cases import Decision
from triage.models.staff import User


class Purpose(models.TextChoices):
    QUALITY = "quality", "Routine quality review"
    INCIDENT = "incident", "Review of an incident"
    COMPLAINT = "complaint", "Complaint"
    SUPERVISION = "supervision", "Supervision or support of staff"
    LEGAL = "legal", "Legal or regulatory request"


class TextReading(models.Model):
    """Why an admin read the words behind a decision."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="text_readings")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    purpose = models.CharField(max_length=20, choices=Purpose)
    reason = models.TextField()

    class Meta:
        ordering = ["at", "pk"]


class Finding(models.TextChoices):
    AGREED = "agreed"
    DISPUTED = "disputed"


class Review(models.Model):
    """A decision's latest review is the one that stands."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="reviews")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    finding = models.CharField(max_length=10, choices=Finding)
    comment = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
