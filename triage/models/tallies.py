"""Counts over time, so that no figure has to scan the rows that it counts.

Triggers append a change in the transaction of each write, and one job folds the changes into the tallies,
so writers share no row. Neither table names a member, and erasing a row takes back what it added, except to
the bare number of scores. Migration 0004 holds the triggers, and so says what each measure counts.
"""

from django.db import models

QUARTER_HOUR = 15 * 60
"""In seconds. Tallies tell time in quarter-hours since 1970, on which every zone's hours start."""
SPANS = (1, 4, 24, 96, 6 * 96, 36 * 96, 216 * 96)
"""From a quarter-hour to 216 days. Each divides the next, so any stretch of time is a few tallies."""


class Measure(models.TextChoices):
    POSTS = "posts"
    URGENT_POSTS = "urgent_posts"
    STRESSORS = "stressors"
    TOPICS = "topics"
    SCORES = "scores"
    READ = "read"
    UNREAD = "unread"
    BACKLOG = "backlog"
    OPEN_CASES = "open_cases"
    ESCALATIONS = "escalations"
    JUDGEMENTS = "judgements"


class _Count(models.Model):
    measure = models.CharField(max_length=20, choices=Measure)
    start = models.IntegerField()
    # Not a foreign key, whose check would lock the forum's row for every writer.
    forum_id = models.BigIntegerField()
    key = models.TextField(
        db_collation="C", help_text="The kind of thing counted, as words with spaces between."
    )
    count = models.BigIntegerField()
    total = models.BigIntegerField(help_text="Of the milliseconds that a measure of waits adds up.")

    class Meta:
        abstract = True


class TallyChange(_Count):
    """Not yet folded into the tallies."""


class Tally(_Count):
    pk = models.CompositePrimaryKey("measure", "span", "start", "forum_id", "key")
    span = models.IntegerField()
