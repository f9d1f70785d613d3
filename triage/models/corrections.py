from django.db import models
from django.utils import timezone

from triage.models.posts import Revision


class Correction(models.Model):
    """All of a wording's stressors, as staff left them. They stand in for those of any model's score."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="correction")
    stressors = models.JSONField(help_text="Shaped like a score's. Empty if staff removed them all.")
    at = models.DateTimeField(default=timezone.now)
