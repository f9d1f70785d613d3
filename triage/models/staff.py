from django.contrib.auth.models import AbstractUser
from django.db import models

from triage.models.forums import Forum


class Role(models.TextChoices):
    MODERATOR = "moderator"
    CLINICIAN = "clinician"
    ADMIN = "admin"


class User(AbstractUser):
    role = models.CharField(max_length=10, choices=Role)
    all_forums = models.BooleanField(default=False, help_text="Includes forums that are added later.")
    forums = models.ManyToManyField("triage.Forum", blank=True, related_name="staff")
    hide_text = models.BooleanField("Hide members' words until I open a case", default=False)
    break_after = models.PositiveSmallIntegerField(
        "Suggest a break after this many severe cases", default=5, help_text="0 turns the prompt off."
    )
    last_break_at = models.DateTimeField(null=True, blank=True)

    forums_at_hand: list[Forum] | None = None
    """Set on the user of a request, so that their forums are read once for all its queries."""

    class Meta:
        ordering = ["username"]
        constraints = [models.CheckConstraint(condition=models.Q(role__in=Role.values), name="known_role")]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @property
    def is_clinician(self) -> bool:
        return self.role == Role.CLINICIAN

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_site_admin(self) -> bool:
        """Staff, the rota and settings reach across forums, so only an admin of every forum edits them."""
        return self.is_admin and self.all_forums
