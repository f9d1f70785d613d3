from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from triage.models.cases import Case
from triage.models.posts import Level
from triage.models.staff import User


class Escalation(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="escalations")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="Empty for a hold.")
    reason = models.TextField(blank=True)
    level = models.CharField(max_length=10, choices=Level, blank=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    acknowledged_at = models.DateTimeField(null=True, help_text="When a clinician first took it.")
    clinician = models.ForeignKey(User, models.PROTECT, null=True, related_name="escalations")
    action_due_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["case"], condition=Q(ended_at=None), name="one_open_escalation")
        ]


class Care(models.TextChoices):
    ASSESSMENT = "assessment", "Assessment"
    CONTACTED = "contacted", "Contacted the member"
    REFERRED = "referred", "Referred"
    EMERGENCY = "emergency", "Called emergency services"
    SAFETY_PLAN = "safety_plan", "Made a safety plan"
    NOTE = "note", "Note"
    HAND_OVER = "hand_over", "Handed over"


class ClinicalEntry(models.Model):
    """Read by clinicians alone."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="clinical_entries")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20, choices=Care)
    text = models.TextField(blank=True)
    level = models.CharField(max_length=10, choices=Level, blank=True)
    checked = ArrayField(models.TextField(), default=list, help_text="Checklist items, as they were worded.")

    class Meta:
        ordering = ["at", "pk"]
