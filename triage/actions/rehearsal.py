"""A dry run: intake's own rules, on what the tables would hold by now.

What it must remember grows with the file, so it goes in temporary tables. They hold ids and digests of
consenting members' posts, no text, and end with the run.
"""

from collections.abc import Sequence
from typing import Self

from django.db import connection
from django.utils import timezone

from triage.actions import intake, post_tables
from triage.actions.consent import member_key
from triage.actions.post_tables import as_json, select
from triage.incoming import IncomingPost
from triage.models import Forum, Member, Tombstone

_DROP = "DROP TABLE IF EXISTS pg_temp.rehearsed_member, pg_temp.rehearsed_wording"
_CREATE = """
CREATE TEMP TABLE rehearsed_member (id bigserial, external_id text PRIMARY KEY);
CREATE TEMP TABLE rehearsed_wording (post text, member int8, number int4, digest text, edited_at timestamptz);
CREATE INDEX ON rehearsed_wording (post)
"""
_WORDING = {"post": "text", "member": "int8", "number": "int4", "digest": "text", "edited_at": "timestamptz"}
_GRANT = """
INSERT INTO rehearsed_member (external_id) SELECT json_array_elements_text(%(ids)s)
ON CONFLICT DO NOTHING RETURNING id
"""
# Negative, so that no real member has the key.
_MEMBERS = """
SELECT -found.id, sent, '' FROM json_array_elements_text(%(ids)s) sent,
LATERAL (SELECT id FROM rehearsed_member WHERE external_id = sent OFFSET 0) found
"""
_WORDINGS = """
SELECT sent, 0, member, number, digest, edited_at FROM json_array_elements_text(%(ids)s) sent,
LATERAL (SELECT * FROM rehearsed_wording WHERE post = sent OFFSET 0) found
"""


class Rehearsal:
    def __init__(self, forum: Forum) -> None:
        self.forum = forum

    def __enter__(self) -> Self:
        with connection.cursor() as cursor:
            cursor.execute(f"{_DROP}; {_CREATE}")
        return self

    def __exit__(self, *error: object) -> None:
        with connection.cursor() as cursor:
            cursor.execute(_DROP)

    def grant(self, member_ids: Sequence[str]) -> int:
        """How many `consent.grant_from_file` would grant."""
        listed = {member_key(self.forum, member_id): member_id for member_id in member_ids}
        known = Member.objects.filter(key__in=listed).values_list("key", flat=True)
        for key in known.union(Tombstone.objects.filter(key__in=listed).values_list("key", flat=True)):
            del listed[key]
        return len(select(_GRANT, ids=as_json(listed.values())))

    def accept(self, posts: Sequence[IncomingPost]) -> list[intake.Receipt]:
        member_ids, post_ids = {post.member for post in posts}, {post.id for post in posts}
        members = select(_MEMBERS, ids=as_json(member_ids))
        members += post_tables.consenting(self.forum, member_ids, (), lock=False)
        known = post_tables.wordings(self.forum, post_ids) + select(_WORDINGS, ids=as_json(post_ids))
        receipts, changes = intake.judge(posts, members, known, timezone.now())
        rows = [(sent.id, post.member, *wording) for sent, post, wording in changes]
        post_tables.copy("rehearsed_wording", _WORDING, rows)
        return receipts
