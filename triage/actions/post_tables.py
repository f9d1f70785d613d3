"""Intake's SQL. It works on plain tuples and COPY, because model objects cost several times the write itself.

Each look-up probes an index once for each id (LATERAL). Left to choose, Postgres scans the whole
forum for every batch of a first import, while its statistics still say that the forum is empty.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import connection

from triage.models import Forum

MemberRow = tuple[int, str, str]
"""The key, the forum's id and the name."""
WordingRow = tuple[str, int, int, int | None, str, datetime | None]
"""A post's id, key and member, then a revision's number, digest and time of edit. None if it was erased."""

POST = {
    "id": "int8",
    "external_id": "text",
    "member_id": "int8",
    "forum_id": "int8",
    "thread": "text",
    "reply_to": "text",
    "url": "text",
    "likes": "int4",
    "shares": "int4",
    "created_at": "timestamptz",
}
REVISION = {
    "post_id": "int8",
    "number": "int4",
    "digest": "text",
    "edited_at": "timestamptz",
    "title": "text",
    "text": "text",
    "quoted": "int8[]",
    "received_at": "timestamptz",
    "live": "bool",
    "reading": "text",
    "attempts": "int2",
    "surfaced": "bool",
}

# "The first at or after" can use only the index of ids. For "=", the index of names may look as cheap.
_CONSENTING = """
SELECT id, external_id, name FROM triage_member
WHERE held_until IS NULL AND id = ANY(ARRAY(
    SELECT found.id FROM json_array_elements_text(%(ids)s) sent, LATERAL (
        SELECT id, forum_id, external_id FROM triage_member WHERE (forum_id, external_id) >= (%(forum)s, sent)
        ORDER BY forum_id, external_id LIMIT 1
    ) found WHERE found.forum_id = %(forum)s AND found.external_id = sent
    UNION ALL
    SELECT id FROM triage_member WHERE forum_id = %(forum)s AND name = ANY(%(names)s::text[])
))
ORDER BY id
"""
_WORDINGS = """
SELECT sent, known.* FROM json_array_elements_text(%(ids)s) sent, LATERAL (
    SELECT post.id, post.member_id, revision.number, revision.digest, revision.edited_at
    FROM triage_post post LEFT JOIN triage_revision revision ON revision.post_id = post.id
    WHERE post.forum_id = %(forum)s AND post.external_id = sent OFFSET 0
) known
"""


def consenting(forum: Forum, ids: Collection[str], names: Collection[str], *, lock: bool) -> list[MemberRow]:
    """Locks as `locks.lock_members` does, and in the same order."""
    locking = "FOR NO KEY UPDATE" if lock else ""
    return select(_CONSENTING + locking, forum=forum.pk, ids=as_json(ids), names=list(names))


def wordings(forum: Forum, post_ids: Collection[str]) -> list[WordingRow]:
    return select(_WORDINGS, forum=forum.pk, ids=as_json(post_ids))


def new_post_keys(count: int) -> list[int]:
    """COPY returns nothing, so the keys that revisions need are drawn first."""
    sequence = "(SELECT pg_get_serial_sequence('triage_post', 'id')::regclass)"
    drawn = f"SELECT array_agg(nextval({sequence})) FROM generate_series(1, %(count)s)"
    return select(drawn, count=count)[0][0] if count else []


def copy(table: str, columns: dict[str, str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as stream:
        stream.set_types(list(columns.values()))
        for row in rows:
            stream.write_row(row)


def select(sql: str, **values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


def as_json(ids: Iterable[str]) -> str:
    # Several times quicker to build than an array parameter.
    return json.dumps(list(ids))
