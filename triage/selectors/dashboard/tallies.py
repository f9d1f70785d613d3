"""Reads the tallies. What it costs depends on how many steps are asked for, not on how much was counted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from django.db import connection

from triage.models.tallies import QUARTER_HOUR, SPANS, Measure

BEGINNING, END = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)

# OFFSET 0 and IS TRUE leave Postgres one plan: a single pass of the index for each run.
_SUMS = """
SELECT step, key, sum(count)::bigint, sum(total)::bigint FROM (
    SELECT step, key, sign * count AS count, sign * total AS total
    FROM unnest(%(steps)s::int[], %(spans)s::int[], %(firsts)s::int[], %(ends)s::int[], %(signs)s::int[])
        run (step, span, first, after, sign),
    LATERAL (
        SELECT key, count, total FROM triage_tally
        WHERE measure = %(measure)s AND span = run.span AND start >= first AND start < after
            AND (forum_id = ANY(%(forums)s::bigint[])) IS TRUE OFFSET 0
    ) tally
    UNION ALL
    SELECT width_bucket(start, %(edges)s::int[]) - 1, key, count, total FROM triage_tallychange
    WHERE measure = %(measure)s AND start >= %(first)s AND start < %(end)s
        AND forum_id = ANY(%(forums)s::bigint[])
) parts GROUP BY step, key HAVING sum(count) <> 0
"""


class Sum(NamedTuple):
    step: int
    key: str
    many: int
    total: int


def sums(measure: Measure, forums: Sequence[int], edges: Sequence[datetime]) -> list[Sum]:
    """What was counted from each edge up to the next. An edge is rounded down to a quarter-hour."""
    quarters = [quarter_of(edge) for edge in edges]
    parts = [
        (step, span, min(start, end), max(start, end), 1 if start < end else -1)
        for step, stretch in enumerate(pairwise(quarters))
        for span, start, end in runs(*stretch)
        if start != end
    ]
    names = ("steps", "spans", "firsts", "ends", "signs")
    values = {name: _array([part[place] for part in parts]) for place, name in enumerate(names)}
    values |= {"measure": measure.value, "forums": _array(forums), "edges": _array(quarters)}
    with connection.cursor() as cursor:
        cursor.execute(_SUMS, {"first": quarters[0], "end": quarters[-1], **values})
        return list(map(Sum._make, cursor.fetchall()))


def series(measure: Measure, forums: Sequence[int], edges: Sequence[datetime]) -> dict[str, list[int]]:
    """Each key's count in each step."""
    found: dict[str, list[int]] = defaultdict(lambda: [0] * (len(edges) - 1))
    for step, key, many, _ in sums(measure, forums, edges):
        found[key][step] = many
    return dict(found)


def quarter_of(moment: datetime) -> int:
    return int(moment.timestamp() // QUARTER_HOUR)


def rounded_down(moment: datetime, span: int = 1) -> datetime:
    return datetime.fromtimestamp(quarter_of(moment) // span * span * QUARTER_HOUR, UTC)


def runs(start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """A few runs of tallies, each of one span, that add up to a stretch. A backward run is taken off."""
    for span, wider in pairwise(SPANS):
        if end - start < wider:
            yield span, start, end
            return
        inner_start, inner_end = round(start / wider) * wider, round(end / wider) * wider
        yield from ((span, start, inner_start), (span, inner_end, end))
        start, end = inner_start, inner_end
    yield SPANS[-1], start, end


def _array(numbers: Sequence[int]) -> str:
    # Several times quicker than psycopg's adapter for lists.
    return "{" + ",".join(map(str, numbers)) + "}"


class ScoreKind(NamedTuple):
    language: str
    level: str
    live: bool
    queued: bool


def scores(forums: Sequence[int], edges: Sequence[datetime]) -> dict[ScoreKind, list[int]]:
    """Each revision's first score, by when it was made. These counts outlast erasure and retention."""
    found = {}
    for key, counts in series(Measure.SCORES, forums, edges).items():
        language, level, live, queued = key.split(" ")
        found[ScoreKind(language, level, live == "t", queued == "t")] = counts
    return found
