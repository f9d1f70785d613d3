from django.db import models
from django.utils import timezone

from triage.models.forums import Forum


class Member(models.Model):
    """Exists only while the member consents, or while a case is held after they withdrew."""

    forum = models.ForeignKey(Forum, models.PROTECT, related_name="members", db_index=False)
    external_id = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True, help_text="Set where the id is not what people see.")
    key = models.CharField(
        max_length=40, unique=True, help_text="The keyed hash that a tombstone would bear."
    )
    policy_version = models.CharField(max_length=100)
    consent_at = models.DateTimeField(help_text="The time of the latest grant or withdrawal.")
    held_until = models.DateTimeField(null=True, help_text="Set once consent is withdrawn.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["forum", "external_id"], name="one_member_per_id")]
        indexes = [
            models.Index(fields=["held_until"], condition=models.Q(held_until__isnull=False), name="held"),
            models.Index(fields=["forum", "name"], name="members_by_name"),
        ]

    def __str__(self) -> str:
        return self.name or self.external_id

    @property
    def consents(self) -> bool:
        return self.held_until is None


class Via(models.TextChoices):
    FORUM = "forum", "the forum"
    FILE = "file", "a list of consenting members"
    MEMBER = "member", "the member's own page"
    ADMIN = "admin", "an admin"
    LEDGER = "ledger", "the record of erasures"
    LINK = "link", "a linked account"


class ConsentChange(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="consent_changes")
    granted = models.BooleanField()
    policy_version = models.CharField(max_length=100, blank=True)
    via = models.CharField(max_length=10, choices=Via)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "pk"]


class TrainingConsent(models.Model):
    """Exists only while the member agrees that models may learn from their posts."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="training_consent")
    key = models.CharField(
        max_length=40, unique=True, help_text="What the tombstone of a withdrawal would bear."
    )
    via = models.CharField(max_length=10, choices=Via)
    at = models.DateTimeField()


class Tombstone(models.Model):
    """All that stays of an erased member: enough to refuse an older grant, and to name nobody."""

    key = models.CharField(max_length=40, primary_key=True)
    withdrawn_at = models.DateTimeField()
