"""What is worked out from a member's past. No table here holds a word of theirs."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from triage.models.members import Member
from triage.models.posts import Post


class Link(models.Model):
    """Members with the same `person` are one person's accounts. All of them consent."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="link")
    person = models.UUIDField(db_index=True)
    key = models.CharField(max_length=40, unique=True, help_text="What the ledger calls it, once undone.")
    linked_at = models.DateTimeField(default=timezone.now)


class Digest(models.Model):
    """What the member page needs of one post, so that the post is read once."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    written_at = models.DateTimeField()
    marks = ArrayField(
        models.CharField(max_length=40), help_text='Such as "level low", "stressor work" and "emotion fear".'
    )
    sums = models.JSONField(null=True, help_text="The member model's digest. None if it could not read it.")

    class Meta:
        indexes = [models.Index(fields=["member", "written_at"], name="digests_of_member")]


class DayTotal(models.Model):
    """A day's digests added up, so that six months take 183 rows however much the member wrote."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(help_text="In UTC.")
    sums = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "day"], name="one_total_per_day")]


class Digested(models.Model):
    """Each of the member's posts has this model's digest, or is due one."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    model = models.CharField(max_length=100)


class Signal(models.Model):
    """The history signal of the accounts that some reader may see together. Nothing ranks by it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", help_text="The first account.")
    accounts = ArrayField(models.BigIntegerField(), unique=True, help_text="In order.")
    model = models.CharField(max_length=100)
    windows = models.JSONField(help_text="For each: its days, its posts, and the probabilities, if any.")
    made_at = models.DateTimeField(default=timezone.now)
    ages_at = models.DateTimeField(null=True, db_index=True, help_text="When a post leaves a window.")

    class Meta:
        indexes = [GinIndex(fields=["accounts"], name="signals_of_account", fastupdate=False)]


class Due(models.Model):
    """The history worker's list of work: a post to digest or, with no post, a member to go over."""

    # Unchecked keys: removing a quote adds a row without its member's lock, which must fail no erasure.
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_constraint=False)
    post = models.BigIntegerField(null=True)
    pressing = models.BooleanField(help_text="The post is live, or someone has the page open.")

    class Meta:
        indexes = [models.Index(fields=["-pressing", "id"], name="due_in_order")]


class Sweep(models.Model):
    """The one row that says how far the present member model has got through the members it found."""

    model = models.CharField(max_length=100, primary_key=True)
    before = models.BigIntegerField(help_text="Members with a lower key are still to do.")
