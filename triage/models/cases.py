from datetime import UTC, datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import F, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from triage.models.forums import Forum
from triage.models.members import Member
from triage.models.posts import Level, Revision
from triage.models.staff import User

# True of distress and of a blind review alike, so that a moderator cannot tell them apart.
_ROUTINE = "Read as time allows"


class Why(models.TextChoices):
    """Why a person should look, most pressing first."""

    SEVERE = "severe", "Needs reading now"
    MODERATE = "moderate", "Thoughts of suicide"
    OTHER_AT_RISK = "other_at_risk", "Someone else may be at risk"
    NOT_SCORED = "not_scored", "Not scored: needs a person"
    REPLY_FAILED = "reply_failed", "A reply may not have arrived"
    REVIEW = "review", "Severe post in recent history"
    LOW = "low", "Possible signs of risk"
    WATCH_ENDED = "watch_ended", "Watch has ended"
    RETURNED = "returned", "Returned by a clinician"
    DISTRESS = "distress", _ROUTINE
    CLEAR = "clear", "Scored after a wait: no sign of risk"
    SAMPLED = "sampled", _ROUTINE


BANDS = {
    Why.SEVERE: 1,
    Why.MODERATE: 2,
    Why.OTHER_AT_RISK: 2,
    Why.NOT_SCORED: 2,
    Why.REPLY_FAILED: 3,
    Why.REVIEW: 3,
    Why.LOW: 3,
    Why.WATCH_ENDED: 3,
    Why.RETURNED: 3,
    Why.DISTRESS: 4,
    Why.CLEAR: 4,
    Why.SAMPLED: 4,
}


class State(models.TextChoices):
    QUEUED = "queued", "In the queue"
    WATCHED = "watched", "On watch"
    ESCALATED = "escalated", "With a clinician"
    CLOSED = "closed", "Closed"


# Postgres sorts a missing deadline last.
QUEUE_ORDER = ("band", "deadline", "waiting_since", "id")
# The same order with no nulls in it, so that a page can start from a known case.
QUEUE_PLACE = (
    F("band"),
    Coalesce("deadline", Value(datetime(9000, 1, 1, tzinfo=UTC))),
    F("waiting_since"),
    F("id"),
)
_OPEN = ~Q(state=State.CLOSED)


class CaseQuerySet(models.QuerySet["Case"]):
    def open(self) -> "CaseQuerySet":
        return self.exclude(state=State.CLOSED)

    def queued(self) -> "CaseQuerySet":
        return self.filter(state=State.QUEUED).order_by(*QUEUE_ORDER)

    def claimable_by(self, user: User) -> "CaseQuerySet":
        free = Q(claimed_by=None) | Q(claim_expires_at__lte=timezone.now())
        return self.queued().filter(free | Q(claimed_by=user))


class Case(models.Model):
    """One member's open posts that need a person. Its rank is worked out from its concerns."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="cases")
    forum = models.ForeignKey(Forum, models.PROTECT, related_name="cases", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    version = models.PositiveIntegerField(
        default=0, help_text="Rises whenever there is something new to see."
    )
    opened_at = models.DateTimeField(default=timezone.now)
    first_read_at = models.DateTimeField(null=True)
    watch_until = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    band = models.PositiveSmallIntegerField(default=4)
    why = models.CharField(max_length=20, choices=Why, default=Why.DISTRESS)
    level = models.CharField(max_length=10, choices=Level, blank=True, help_text="Empty when not scored.")
    lead = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    waiting_since = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True)
    topics = ArrayField(models.CharField(max_length=20), default=list)
    stressors = ArrayField(models.CharField(max_length=20), default=list)

    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="claims")
    claim_expires_at = models.DateTimeField(null=True)
    passed_by = ArrayField(models.BigIntegerField(), default=list)

    objects = CaseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=~Q(state=State.CLOSED), name="one_open_case_per_member"
            ),
            models.CheckConstraint(
                condition=~Q(state=State.WATCHED) | Q(watch_until__isnull=False), name="a_watch_ends"
            ),
        ]
        indexes = [
            models.Index(fields=QUEUE_ORDER, condition=Q(state=State.QUEUED), name="queue"),
            models.Index(F("state"), *QUEUE_PLACE, condition=_OPEN, name="open_by_place"),
            models.Index(F("forum"), F("state"), *QUEUE_PLACE, condition=_OPEN, name="open_by_forum"),
            models.Index(F("state"), F("level"), *QUEUE_PLACE, condition=_OPEN, name="open_of_level"),
            models.Index(
                fields=["level", "closed_at", "id"], condition=Q(state=State.CLOSED), name="closed_of_level"
            ),
            models.Index(
                fields=["forum", "waiting_since"], condition=Q(state=State.QUEUED), name="longest_waiting"
            ),
            models.Index(fields=["watch_until", "id"], condition=Q(state=State.WATCHED), name="watched"),
            models.Index(fields=["closed_at", "id"], condition=Q(state=State.CLOSED), name="closed"),
            models.Index(
                fields=["forum", "closed_at", "id"], condition=Q(state=State.CLOSED), name="closed_by_forum"
            ),
            GinIndex(fields=["topics", "stressors"], fastupdate=False, name="cases_by_theme"),
            models.Index(
                fields=["id"], condition=Q(state=State.QUEUED, why=Why.SAMPLED), name="drawn_for_review"
            ),
        ]

    @property
    def claimant(self) -> User | None:
        live = self.claim_expires_at is not None and self.claim_expires_at > timezone.now()
        return self.claimed_by if live else None

    @property
    def overdue(self) -> bool:
        return self.state == State.QUEUED and self.deadline is not None and self.deadline <= timezone.now()


class Outcome(models.TextChoices):
    NO_ACTION = "no_action", "No action"
    RESPONDED = "responded", "Responded"
    WATCH = "watch", "Watch"
    ESCALATE = "escalate", "Escalated"
    PASS = "pass", "Passed"
    FOLLOW_UP = "follow_up", "Follow-up set by a clinician"
    RETURNED = "returned", "Returned to the moderators"
    CLOSED = "closed", "Closed by a clinician"


class Decision(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="decisions")
    by = models.ForeignKey(User, models.PROTECT, related_name="decisions", db_index=False)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    level = models.CharField(max_length=10, choices=Level, blank=True, help_text="As the case showed it.")
    corrected_level = models.CharField(max_length=10, choices=Level, blank=True)
    corrected_revision = models.BigIntegerField(null=True, help_text="The shown wording that has that level.")
    note = models.TextField(blank=True)
    shown_revisions = ArrayField(models.BigIntegerField(), default=list)
    shown_scores = ArrayField(models.BigIntegerField(), default=list)
    reopened_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["at", "pk"]
        indexes = [models.Index(fields=["by", "-at"], name="decisions_of_user")]


class Concern(models.Model):
    """One reason for a case, with its own clock. It counts until a decision settles it."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="concerns")
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="concerns")
    score = models.ForeignKey("triage.Score", models.SET_NULL, null=True, related_name="+")
    why = models.CharField(max_length=20, choices=Why)
    level = models.CharField(max_length=10, choices=Level, blank=True)
    since = models.DateTimeField(db_index=True)
    deadline = models.DateTimeField(null=True)
    read_at = models.DateTimeField(null=True)
    settled_by = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="settled")

    class Meta:
        indexes = [
            models.Index(fields=["since"], condition=Q(read_at=None), name="unread"),
            models.Index(fields=["deadline"], condition=Q(read_at=None), name="unread_by_deadline"),
            models.Index(
                fields=["id"], condition=Q(why=Why.SEVERE, settled_by=None), name="unsettled_severe"
            ),
        ]


class Note(models.Model):
    """What staff tell each other about a member."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="notes")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    class Meta:
        ordering = ["at", "pk"]


class ShiftNote(models.Model):
    """For the next shift. A note about a member names their case, so that it is erased with them."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="+")
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    text = models.TextField()
