"""How a forum is connected, and the work that waits on it."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from triage.models.fields import EncryptedField
from triage.models.forums import Forum
from triage.models.members import Member
from triage.models.posts import Post


class Discourse(models.Model):
    """A connection to a Discourse site. It is saved only after it has passed its test."""

    forum = models.OneToOneField(Forum, models.CASCADE, primary_key=True, related_name="discourse")
    url = models.CharField(max_length=500)
    api_key = EncryptedField()
    username = models.CharField(max_length=100)
    group = models.CharField(max_length=100)
    group_number = models.BigIntegerField(help_text="Discourse's id for the consent group.")
    policy_version = models.CharField(max_length=100)
    hook_secret = EncryptedField()

    newest_post = models.BigIntegerField(null=True, help_text="The highest post id that polling has seen.")
    requests = ArrayField(models.DateTimeField(), default=list, help_text="Those of the last minute.")
    paused_until = models.DateTimeField(null=True, help_text="As the forum asked with Retry-After.")
    problem = models.CharField(max_length=300, blank=True)

    connected_at = models.DateTimeField(default=timezone.now)
    polled_at = models.DateTimeField(null=True)
    reconciled_at = models.DateTimeField(null=True)
    pinged_at = models.DateTimeField(null=True)
    post_hook_at = models.DateTimeField(null=True)
    group_hook_at = models.DateTimeField(null=True)
    bad_signature_at = models.DateTimeField(null=True)


class Category(models.Model):
    discourse = models.ForeignKey(Discourse, models.CASCADE, related_name="categories", db_index=False)
    number = models.BigIntegerField()
    name = models.TextField()
    restricted = models.BooleanField()
    chosen = models.BooleanField(default=False, help_text="An admin chose to read it although restricted.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["discourse", "number"], name="one_category_per_id")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_read(self) -> bool:
        return self.chosen or not self.restricted


class Membership(models.Model):
    """The member was seen in the consent group, so leaving it withdraws their consent."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="membership")
    listed = models.BooleanField(default=True, help_text="Seen by the present reading of the group.")


class Removal(models.Model):
    """The post left the forum's public view and may return, unlike one that retention erased."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="removal")
    topic = models.CharField(max_length=255, db_index=True)


class Kind(models.TextChoices):
    NEWEST = "newest", "Read the newest posts"
    GAP = "gap", "Read back to the post with the subject's id"
    PAST_WEEK = "past_week", "Read the past week again"
    EVERYTHING = "everything", "Read the whole forum again"
    POST = "post", "Check the post with the subject's id"
    PLACE = "place", "Fetch a post by its topic and number"
    TOPIC = "topic", "Check a topic"
    CATEGORIES = "categories", "See which categories are restricted"
    JOINS = "joins", "See who joined the group last"
    ROSTER = "roster", "Read the whole group"
    MEMBER = "member", "Check that a member is still in the group"
    HISTORY = "history", "List a member's posts"


class Urgency(models.IntegerChoices):
    REPLY = 0
    LIVE = 1
    RECENT = 2
    BACKGROUND = 3


class Errand(models.Model):
    """Something to ask Discourse. It holds ids only, and never that of someone who does not consent."""

    discourse = models.ForeignKey(Discourse, models.CASCADE, related_name="errands", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.BigIntegerField(default=0)
    number = models.BigIntegerField(default=0)
    position = models.BigIntegerField(default=0, help_text="How far a long errand has got.")
    urgency = models.PositiveSmallIntegerField(choices=Urgency)
    asked = models.PositiveIntegerField(default=0, help_text="Rises when it is asked for again.")
    failures = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["discourse", "kind", "subject", "number"], name="one_errand")
        ]
        indexes = [models.Index(fields=["discourse", "urgency", "due_at", "id"], name="errands_in_turn")]


class ReplyHook(models.Model):
    """Where a forum that is not Discourse takes replies."""

    forum = models.OneToOneField(Forum, models.CASCADE, primary_key=True, related_name="reply_hook")
    url = models.CharField(max_length=500)
    secret = EncryptedField()


class Arrival(models.Model):
    """A ten-minute slot in which a forum sent a live post. From these Lantern learns what is usual."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="arrivals", db_index=False)
    slot = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["forum", "slot"], name="one_arrival_per_slot")]


class Hush(models.Model):
    """An admin said that the forum's present silence is expected. Its next post ends this."""

    forum = models.OneToOneField(Forum, models.CASCADE, primary_key=True, related_name="hush")
    after = models.DateTimeField(help_text="The last slot before the silence.")
