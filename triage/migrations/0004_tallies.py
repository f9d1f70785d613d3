"""The triggers that keep the tallies, and the first count of the rows that are already there.

Each table's query turns `{rows}` into facts: a forum, a measure, a time, a key, a count and a total. After a
statement, its trigger appends the facts as they are now, less the facts as they were. Where a fact depends on
several rows, the member's lock keeps the others still. Django deletes a row before the one that it hangs from,
so the look-ups below still find their forum.
"""

from typing import NamedTuple

from django.db import migrations


def quarter(time: str) -> str:
    return f"floor(date_part('epoch', {time}) / 900)::int"


def quarter_of_day(time: str) -> str:
    return f"({quarter(time)} % 96)::text"


def milliseconds(time: str) -> str:
    return f"floor(extract(epoch FROM {time}) * 1000)::bigint"


def length_bin(length: str) -> str:
    """Waits in one bin differ by at most a twentieth and a second."""
    return f"floor(ln(greatest(date_part('epoch', {length}), 0) + 20) / ln(1.05::float))::int"


# OFFSET 0 keeps each look-up a probe of an index, whatever the statistics say.
OF_CASE = "LATERAL (SELECT forum_id FROM triage_case WHERE id = r.case_id OFFSET 0) of_case"
OF_POST = """LATERAL (
    SELECT post_id, forum_id, created_at, live FROM triage_revision JOIN triage_post ON triage_post.id = post_id
    WHERE triage_revision.id = r.revision_id OFFSET 0
) of_post"""

POSTS = f"SELECT forum_id, 'posts', created_at, {quarter_of_day('created_at')}, 1, 0 FROM {{rows}} r"

# A post counts once for each thing found in it, however often it was edited or scored.
FINDINGS = f"""
SELECT forum_id, measure, created_at, key, 1, 0 FROM (
    SELECT DISTINCT post_id, forum_id, of_post.created_at, found.* FROM {{rows}} r, {OF_POST}, LATERAL (
        SELECT 'topics', unnest(topics)::text
        UNION ALL SELECT 'stressors', jsonb_array_elements(stressors) ->> 'category'
        UNION ALL SELECT 'urgent_posts', {quarter_of_day("of_post.created_at")} WHERE level IN ('moderate', 'severe')
    ) found (measure, key)
) once
"""

# Never taken back: members delete their worst posts most, which would flatter the miss rate.
SCORES = f"""
SELECT forum_id, 'scores', r.created_at, concat_ws(' ', language, level, live, queued), 1, 0
FROM {{rows}} r, {OF_POST}
WHERE (SELECT min(id + 0) FROM triage_score WHERE revision_id = r.revision_id) = r.id
"""

# A blind review is nobody's wait, so it is left out of these two.
CASES = """
SELECT forum_id, fact.*, 0 FROM {rows} r, LATERAL (
    SELECT 'backlog', opened_at, 'case', 1
    UNION ALL SELECT 'backlog', closed_at, 'case', -1 WHERE closed_at IS NOT NULL
    UNION ALL SELECT 'open_cases', coalesce(deadline, opened_at), concat_ws(' ', state, band, deadline IS NOT NULL), 1
    WHERE state <> 'closed'
) fact WHERE r.why <> 'sampled'
"""

CONCERNS = f"""
SELECT forum_id, fact.* FROM {{rows}} r, {OF_CASE}, LATERAL (
    SELECT 'backlog', since, why::text, 1, 0::bigint
    UNION ALL SELECT 'backlog', read_at, why, -1, 0 WHERE read_at IS NOT NULL
    UNION ALL SELECT 'unread', since, concat_ws(' ', why, deadline IS NOT NULL), 1, {milliseconds("since")}
    WHERE read_at IS NULL
    UNION ALL SELECT 'read', since,
        concat_ws(' ', why, deadline IS NOT NULL, coalesce(read_at > deadline, false), {length_bin("read_at - since")}),
        1, {milliseconds("read_at - since")}
    WHERE read_at IS NOT NULL
) fact WHERE r.why <> 'sampled'
"""

# The target is whole minutes and can change, so the key holds the minutes.
ESCALATIONS = f"""
SELECT forum_id, 'escalations', at,
    concat_ws(' ', level, acknowledged_at IS NOT NULL, ceil(date_part('epoch', length) / 60)::int, {length_bin("length")}),
    1, {milliseconds("length")}
FROM {{rows}} r, {OF_CASE}, LATERAL (SELECT coalesce(acknowledged_at, ended_at) - at) waited (length)
WHERE length IS NOT NULL
"""

# Each case's first standing judgement, unless a correction had changed the level on screen by then.
DECISIONS = f"""
SELECT forum_id, 'judgements', at, concat_ws(' ', level, corrected_level, outcome), 1, 0 FROM (
    SELECT DISTINCT ON (case_id) * FROM {{rows}} r,
        LATERAL (SELECT outcome IN ('no_action', 'responded', 'watch', 'escalate') AND reopened_at IS NULL) j (stands)
    WHERE stands OR (outcome IN ('pass', 'escalate') AND corrected_level <> '') ORDER BY case_id, id
) r, {OF_CASE} WHERE stands AND level <> ''
"""

SAME_POST = """revision_id = ANY(ARRAY(SELECT id FROM triage_revision WHERE post_id = ANY(ARRAY(
    SELECT post_id FROM triage_revision WHERE id = ANY(ARRAY(SELECT revision_id FROM {changed}))))))"""
SAME_CASE = "case_id = ANY(ARRAY(SELECT case_id FROM {changed}))"


class Source(NamedTuple):
    table: str
    facts: str
    related: str = ""
    """The other rows on which a changed row's facts depend."""
    operations: tuple[str, ...] = ("INSERT", "UPDATE", "DELETE")


SOURCES = {
    "posts": Source("triage_post", POSTS),
    "findings": Source("triage_score", FINDINGS, SAME_POST),
    "scores": Source("triage_score", SCORES, operations=("INSERT",)),
    "cases": Source("triage_case", CASES),
    "concerns": Source("triage_concern", CONCERNS),
    "escalations": Source("triage_escalation", ESCALATIONS),
    "decisions": Source("triage_decision", DECISIONS, SAME_CASE),
}
TRANSITIONS = {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}


def append(facts: str, *, now: list[str], before: list[str]) -> str:
    signed = [
        f"SELECT *, {sign} FROM ({facts.format(rows='(' + ' UNION ALL '.join(rows) + ')')}) facts"
        for sign, rows in ((1, now), (-1, before))
        if rows
    ]
    return f"""
        INSERT INTO triage_tallychange (forum_id, measure, start, key, count, total)
        SELECT forum_id, measure, {quarter("at")}, key, sum(sign * count), sum(sign * total)
        FROM ({" UNION ALL ".join(signed)}) signed (forum_id, measure, at, key, count, total, sign)
        GROUP BY 1, 2, 3, 4 HAVING sum(sign * count) <> 0 OR sum(sign * total) <> 0 ORDER BY 3
    """


def trigger(source: str, operation: str) -> str:
    (table, facts, related, _), sides = SOURCES[source], TRANSITIONS[operation]
    rows = {side: [f"SELECT * FROM {side}_rows"] if side in sides else [] for side in ("old", "new")}
    changed, name = f"{sides[-1]}_rows", f"triage_tally_{source}_on_{operation.lower()}"
    if related:
        others = f"{related.format(changed=changed)} AND id NOT IN (SELECT id FROM {changed})"
        rows = {side: [*own, f"SELECT * FROM {table} WHERE {others}"] for side, own in rows.items()}
    # A connection keeps its first plan, which may have been made while the tables were tiny.
    return f"""
        CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
        BEGIN
            {append(facts, now=rows["new"], before=rows["old"])};
            RETURN NULL;
        END $$;
        CREATE TRIGGER {name} AFTER {operation} ON {table}
            REFERENCING {" ".join(f"{side} TABLE AS {side}_rows" for side in sides)}
            FOR EACH STATEMENT EXECUTE FUNCTION {name}()
    """


MARK_QUEUED = """
UPDATE triage_score SET queued = true
WHERE id IN (SELECT score_id FROM triage_concern WHERE why NOT IN ('review', 'clear'))
"""


class Migration(migrations.Migration):
    dependencies = [("triage", "0003_history_and_learning")]
    operations = [
        migrations.RunSQL(
            # Triggers first: creating one keeps writers out until the first count is committed.
            [MARK_QUEUED]  # type: ignore[arg-type]
            + [
                trigger(name, operation)
                for name, source in SOURCES.items()
                for operation in source.operations
            ]
            + [append(source.facts, now=[f"TABLE {source.table}"], before=[]) for source in SOURCES.values()]
        )
    ]
