"""Folds the changes that triggers have appended into the tallies. Figures are the same before and after."""

from django.db import connection, transaction

from triage.models.tallies import SPANS, TallyChange

FOLD_BATCH = 10_000

# Not MERGE, which PostgreSQL 14 lacks. It gives the places of the tallies that have come to nothing.
_FOLD = """
WITH folded AS (
    DELETE FROM triage_tallychange
    WHERE id = ANY(ARRAY(SELECT id FROM triage_tallychange ORDER BY id LIMIT %(batch)s)) RETURNING *
), changed AS (
    INSERT INTO triage_tally AS tally (measure, span, start, forum_id, key, count, total)
    SELECT measure, span, start / span * span, forum_id, key, sum(count), sum(total)
    FROM folded, unnest(%(spans)s::int[]) span
    GROUP BY 1, 2, 3, 4, 5 HAVING sum(count) <> 0 OR sum(total) <> 0 ORDER BY 1, 2, 3, 4, 5
    ON CONFLICT (measure, span, start, forum_id, key)
    DO UPDATE SET count = tally.count + excluded.count, total = tally.total + excluded.total
    RETURNING ctid AS place, count, total
)
SELECT ARRAY(SELECT place FROM changed WHERE count = 0 AND total = 0)::text
"""


@transaction.atomic
def fold() -> bool:
    """Folds one batch, and says whether more is waiting. Only folders take its lock, so no writer waits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('tallies'))")
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL work_mem = '32MB'")
        cursor.execute(_FOLD, {"batch": FOLD_BATCH, "spans": list(SPANS)})
        cursor.execute("DELETE FROM triage_tally WHERE ctid = ANY(%s::tid[])", cursor.fetchone())
    return TallyChange.objects.exists()
