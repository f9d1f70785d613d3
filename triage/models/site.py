from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from triage.models.fields import EncryptedField

_MINUTES = [MinValueValidator(1), MaxValueValidator(7 * 24 * 60)]


class Security(models.TextChoices):
    STARTTLS = "starttls", "STARTTLS"
    TLS = "tls", "TLS"
    NONE = "none", "None"


class Site(models.Model):
    """The one row of settings that admins edit."""

    demo = models.BooleanField(null=True, help_text="Fixed when the database is first served.")

    severe_minutes = models.PositiveIntegerField("Read a severe case within", default=15, validators=_MINUTES)
    urgent_minutes = models.PositiveIntegerField(
        "Read a moderate or unscored case within", default=60, validators=_MINUTES
    )
    low_minutes = models.PositiveIntegerField("Read a low case within", default=1440, validators=_MINUTES)
    acknowledge_minutes = models.PositiveIntegerField(
        "Acknowledge a page within", default=5, validators=_MINUTES
    )
    action_minutes = models.PositiveIntegerField(
        "Act on an acknowledged page within", default=30, validators=_MINUTES
    )
    retention_days = models.PositiveIntegerField(
        "Keep text for", default=365, validators=[MinValueValidator(7), MaxValueValidator(36_500)]
    )
    review_percent = models.PositiveSmallIntegerField(
        "Posts picked for blind review", default=2, validators=[MaxValueValidator(100)]
    )
    review_turn_percent = models.PositiveSmallIntegerField(
        "Share of “Next” for blind review",
        default=20,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    checklist = models.TextField("Clinicians' checklist", blank=True, max_length=10_000)
    dead_man_url = EncryptedField("Dead-man address", blank=True)

    smtp_host = models.CharField("Mail server", max_length=255, blank=True)
    smtp_port = models.PositiveIntegerField("Port", default=587, validators=[MaxValueValidator(65_535)])
    smtp_security = models.CharField("Encryption", max_length=10, choices=Security, default=Security.STARTTLS)
    smtp_user = models.CharField("User name", max_length=255, blank=True)
    smtp_password = EncryptedField("Password", blank=True)
    smtp_sender = models.EmailField("Send from", blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_site")]

    @classmethod
    def get(cls) -> "Site":
        # Secrets are decrypted only where they are used, so that a damaged one cannot stop the queue.
        return cls.objects.defer("dead_man_url", "smtp_password").filter(pk=1).first() or cls(pk=1)

    def target(self, band: int) -> timedelta | None:
        minutes = {1: self.severe_minutes, 2: self.urgent_minutes, 3: self.low_minutes}.get(band)
        return timedelta(minutes=minutes) if minutes else None

    @property
    def time_to_acknowledge(self) -> timedelta:
        return timedelta(minutes=self.acknowledge_minutes)

    @property
    def time_to_act(self) -> timedelta:
        return timedelta(minutes=self.action_minutes)

    @property
    def checklist_items(self) -> list[str]:
        return [line.strip() for line in self.checklist.splitlines() if line.strip()]


class Pulse(models.Model):
    """A background job's signs of life."""

    job = models.CharField(max_length=20, primary_key=True)
    woken_at = models.DateTimeField(null=True, help_text="Set while a wake-up is on its way.")
    answered_at = models.DateTimeField(null=True, help_text="When a wake-up last reached a worker.")
    worked_at = models.DateTimeField(null=True)
    steady_since = models.DateTimeField(null=True, help_text="When it last came back after a silence.")
