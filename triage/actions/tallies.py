"""Folds the changes that triggers have appended into the tallies. Figures are the same before and after."""

from django.db import connection, transaction

from triage.models.tallies import SPANS, TallyChange

FOLD_BATCH = 10_000

# Left to choose, Postgres may read every tally to find a batch's few.
_PROBE_THE_INDEX = """
SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
SET LOCAL jit = off; SET LOCAL work_mem = '32MB'
"""
_FOLD = """
WITH folded AS (
    DELETE FROM triage_tallychange
    WHERE id = ANY(ARRAY(SELECT id FROM triage_tallychange ORDER BY id LIMIT %(batch)s)) RETURNING *
)
MERGE INTO triage_tally tally USING (
    SELECT measure, span, start / span * span AS start, forum_id, key,
        sum(count) AS count, sum(total) AS total
    FROM folded, unnest(%(spans)s::int[]) span
    GROUP BY 1, 2, 3, 4, 5 HAVING sum(count) <> 0 OR sum(total) <> 0 ORDER BY 1, 2, 3, 4, 5
) change ON (tally.measure, tally.span, tally.start, tally.forum_id, tally.key)
    = (change.measure, change.span, change.start, change.forum_id, change.key)
WHEN MATCHED AND tally.count + change.count = 0 AND tally.total + change.total = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET count = tally.count + change.count, total = tally.total + change.total
WHEN NOT MATCHED THEN INSERT (measure, span, start, forum_id, key, count, total)
    VALUES (measure, span, start, forum_id, key, count, total)
"""


@transaction.atomic
def fold() -> bool:
    """Folds one batch, and says whether more is waiting. Only folders take its lock, so no writer waits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('tallies'))")
        cursor.execute(_PROBE_THE_INDEX)
        cursor.execute(_FOLD, {"batch": FOLD_BATCH, "spans": list(SPANS)})
    return TallyChange.objects.exists()
