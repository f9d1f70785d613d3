"""A member's posts counted over time, from their digests. No text is read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import Count, DateField, Func, Min, TextField
from django.db.models.functions import Trunc
from django.utils import timezone

from triage.models import Member
from triage.models.histories import Digest
from triage.text.changes import BEFORE, LATELY, Day

# Each unit is used for a history of up to this many days.
_UNITS = {"day": 35, "week": 280, "month": 1200, "quarter": 3650}
ANSWERED_WITHIN = timedelta(days=2)


@dataclass(frozen=True)
class Timeline:
    unit: str
    starts: list[date]
    """Of every period from the first post until today, empty ones too."""
    counts: dict[str, list[int]]
    """For each mark, the posts that bear it in each period."""


def timeline(accounts: Sequence[Member]) -> Timeline | None:
    digests = Digest.objects.filter(member__in=accounts)
    first = digests.aggregate(first=Min("written_at"))["first"]
    if first is None:
        return None
    today = timezone.localdate()
    days = (today - timezone.localdate(first)).days
    unit = next((unit for unit, most in _UNITS.items() if days <= most), "year")
    marks = digests.annotate(
        start=Trunc("written_at", unit, DateField()),
        mark=Func("marks", function="unnest", output_field=TextField()),
    )
    counted: dict[str, Counter[date]] = defaultdict(Counter)
    for start, mark, posts in marks.values_list("start", "mark").annotate(posts=Count("*")):
        counted[mark][start] = posts
    starts = [min(start for counts in counted.values() for start in counts)]
    while (following := after(starts[-1], unit)) <= today:
        starts.append(following)
    return Timeline(unit, starts, {mark: [counts[s] for s in starts] for mark, counts in counted.items()})


def after(start: date, unit: str) -> date:
    if unit in ("day", "week"):
        return start + timedelta(days=1 if unit == "day" else 7)
    years, month = divmod(start.month - 1 + {"month": 1, "quarter": 3, "year": 12}[unit], 12)
    return date(start.year + years, month + 1, 1)


# A reply names the post, or follows it in its thread without naming another. The tests of "<> ''" let
# Postgres use the partial indexes, and OFFSET 0 stops it from reading the whole forum instead.
_DAYS = """
WITH own AS (
    SELECT post_id, marks, written_at, floor(extract(epoch FROM %(now)s - written_at) / 86400)::int AS ago,
        extract(hour FROM written_at AT TIME ZONE 'UTC')::int AS hour,
        extract(epoch FROM written_at) %% 1800 = 0 AS round
    FROM triage_digest WHERE member_id = %(member)s AND written_at > %(since)s AND written_at <= %(now)s
), days AS (
    SELECT ago, array_agg(DISTINCT hour) FILTER (WHERE NOT round) AS hours,
        array_agg(DISTINCT hour) FILTER (WHERE round) AS round_hours,
        array_agg(post_id) AS posts, max(written_at) AS last
    FROM own GROUP BY ago
), marked AS (
    SELECT ago, array_agg(DISTINCT mark) AS marks FROM own, unnest(marks) mark GROUP BY ago
)
SELECT ago, hours, round_hours, marks, CASE
    WHEN EXISTS (
        SELECT FROM unnest(posts) own_id, LATERAL (SELECT * FROM triage_post WHERE id = own_id OFFSET 0) post
        WHERE EXISTS (
            SELECT FROM triage_post reply WHERE reply.forum_id = post.forum_id AND reply.reply_to <> ''
            AND reply.reply_to = post.external_id AND reply.member_id <> post.member_id
            AND reply.created_at <= post.created_at + %(wait)s OFFSET 0
        ) OR EXISTS (
            SELECT FROM triage_post reply WHERE reply.forum_id = post.forum_id AND reply.thread <> ''
            AND reply.thread = post.thread AND reply.reply_to = '' AND reply.member_id <> post.member_id
            AND reply.created_at BETWEEN post.created_at AND post.created_at + %(wait)s OFFSET 0
        )
    ) THEN true
    WHEN last < %(now)s - %(wait)s THEN false
END
FROM days JOIN marked USING (ago)
"""


def days_of(member: Member, now: datetime) -> list[Day]:
    """The days on which the member posted, as far back as the notes on change look."""
    since = now - timedelta(days=LATELY + BEFORE)
    values: dict[str, Any] = {"member": member.pk, "now": now, "since": since, "wait": ANSWERED_WITHIN}
    with connection.cursor() as cursor:
        cursor.execute(_DAYS, values)
        rows = cursor.fetchall()
    # Dates without times put every post at their zone's midnight, which summer time moves by an hour.
    on_the_dot = {hour for _, _, hours, _, _ in rows for hour in hours or ()}
    untimed = any(on_the_dot <= {hour, (hour + 1) % 24} for hour in on_the_dot)
    return [
        Day(ago, {*(hours or ()), *(() if untimed else round_hours or ())}, set(marks), answered)
        for ago, hours, round_hours, marks, answered in rows
    ]
