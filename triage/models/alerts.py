from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from triage.models.cases import Case
from triage.models.fields import EncryptedField
from triage.models.forums import Forum
from triage.models.staff import User

WEEKDAYS = list(enumerate(["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]))
ROTA_STEPS = [(1, "First on call"), (2, "Second on call"), (3, "Third on call")]


class Cause(models.TextChoices):
    """Why people are paged. The label is all that leaves Lantern, so it names nobody."""

    ESCALATED = "escalated", "A case was escalated and needs a clinician"
    HELD = "held", "A member with an urgent case withdrew consent, and the case is held for a clinician"
    HANDED_OVER = "handed_over", "A case was handed over and needs a clinician"
    FOLLOW_UP = "follow_up", "A follow-up is due"
    NEW_POST = "new_post", "There is a new urgent post in a clinician's case"
    NO_ACTION = "no_action", "An acknowledged case has had no action in time"
    SEVERE_OVERDUE = "severe_overdue", "A severe case is overdue"
    URGENT_OVERDUE = "urgent_overdue", "Urgent cases are overdue"
    SCORER_STALLED = "scorer_stalled", "Posts are not being scored"
    FEED_SILENT = "feed_silent", "A forum has sent nothing for longer than is usual"
    HOLD_EXPIRED = "hold_expired", "A held case was erased before a clinician closed it"
    YOUR_CASE = "your_case", "There is a new urgent post in a case of yours"
    TEST = "test", "This is a test page"


# These end when a clinician takes the case.
NEEDS_CLINICIAN = (Cause.ESCALATED, Cause.HELD, Cause.HANDED_OVER, Cause.FOLLOW_UP, Cause.NEW_POST)
# These only have to be seen. Any other pages again if its cause outlasts the acknowledgement.
NOTICES = (Cause.HOLD_EXPIRED, Cause.YOUR_CASE, Cause.TEST)


class Alert(models.Model):
    """A page. It climbs the rota until someone acknowledges it."""

    cause = models.CharField(max_length=20, choices=Cause)
    forum = models.ForeignKey(Forum, models.CASCADE, null=True, related_name="+")
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="alerts")
    first_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    step = models.SmallIntegerField(default=-1, help_text="The last step of the ladder that was paged.")
    round = models.PositiveIntegerField(default=0, help_text="How many times pages went out.")
    next_step_at = models.DateTimeField(null=True, default=timezone.now)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            # Not `nulls_distinct`: on PostgreSQL 14, Django would leave the whole constraint out.
            models.UniqueConstraint(
                "cause",
                Coalesce("forum", 0),
                Coalesce("case", 0),
                condition=Q(ended_at=None),
                name="one_live_alert_per_cause",
            )
        ]


class ChannelManager(models.Manager["Channel"]):
    def get_queryset(self) -> models.QuerySet["Channel"]:
        # Decrypted only on sending, so that one damaged address cannot stop a page to anyone else.
        return super().get_queryset().defer("url")


class Channel(models.Model):
    """An Apprise address: one person's, or with no person, the team's, which gets every page."""

    label = models.CharField(max_length=100)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="channels")
    url = EncryptedField()

    objects = ChannelManager()

    class Meta:
        ordering = ["label"]


class Route(models.TextChoices):
    APP = "app", "in the app"
    EMAIL = "email", "by e-mail"
    APPRISE = "apprise", "by channel"


class Delivery(models.Model):
    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    round = models.PositiveIntegerField()
    route = models.CharField(max_length=10, choices=Route)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, help_text="The next attempt. Empty once sent or given up.")
    attempts = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="due"),
            models.Index(fields=["created_at"], condition=~Q(error=""), name="failed"),
        ]


class Shift(models.Model):
    """A weekly turn on call. One that ends at or before its start runs into the next day."""

    user = models.ForeignKey(User, models.CASCADE, related_name="shifts")
    step = models.PositiveSmallIntegerField(choices=ROTA_STEPS)
    weekday = models.PositiveSmallIntegerField(choices=WEEKDAYS)
    starts = models.TimeField()
    ends = models.TimeField()
    time_zone = models.CharField(max_length=64)

    class Meta:
        ordering = ["step", "weekday", "starts"]
