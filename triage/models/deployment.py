"""What the machines of one installation know of each other."""

from django.db import models


class Worker(models.Model):
    """A worker's latest report. It removes the row when it is stopped, so a stale row is a fault."""

    name = models.CharField(max_length=40, primary_key=True, help_text="The same after a restart.")
    queue = models.CharField(max_length=100)
    host = models.CharField(max_length=255)
    started_at = models.DateTimeField()
    well_at = models.DateTimeField(help_text="When it was last seen running, with no job stuck.")
    restarts = models.PositiveIntegerField(default=0, help_text="After a crash or a hang.")
    posts_read = models.BigIntegerField(default=0, help_text="Since it started.")

    class Meta:
        ordering = ["name"]


class KeyPrint(models.Model):
    """Tells whether a machine has the key that the database was written with, and not what that key is."""

    purpose = models.CharField(max_length=20, primary_key=True)
    fingerprint = models.CharField(max_length=40)
