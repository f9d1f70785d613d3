"""One-time links. Only a hash is kept, and the row goes when the link is used or revoked."""

from django.db import models

from triage.models.forums import Forum
from triage.models.staff import Role, User


class OneTimeLink(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class Invitation(OneTimeLink):
    email = models.EmailField(unique=True, blank=True, help_text="Empty in the first admin's link.")
    role = models.CharField(max_length=10, choices=Role)
    all_forums = models.BooleanField(default=False)
    forums = models.ManyToManyField(Forum, blank=True, related_name="+")


class ResetLink(OneTimeLink):
    user = models.ForeignKey(User, models.CASCADE, related_name="reset_links")
