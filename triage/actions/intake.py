"""The one way in for posts, from the API, a webhook or a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from triage import jobs
from triage.actions import audit, erasure, post_tables
from triage.actions.locks import lock_members
from triage.actions.post_tables import MemberRow, WordingRow
from triage.incoming import IncomingPost
from triage.keys import keyed_hash
from triage.models import Case, Event, Forum, Post, Reading
from triage.models.posts import wording_order
from triage.text import quotes

HISTORY_AFTER = timedelta(days=7)
EARLIEST_PLAUSIBLE = datetime(1990, 1, 1, tzinfo=UTC)

# Postgres stores neither. One character stands in for one, so offsets still hold.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Receipt(StrEnum):
    ACCEPTED = "accepted"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    NO_CONSENT = "no_consent"
    DELETED = "deleted"
    WRONG_MEMBER = "wrong_member"


Wording = tuple[int, str, datetime | None]
"""A revision's number, digest and time of edit."""


@dataclass(slots=True)
class KnownPost:
    pk: int | None
    member: int
    wordings: list[Wording]
    """Empty once the post has been erased."""


Change = tuple[IncomingPost, KnownPost, Wording]


def accept_posts(*, forum: Forum, posts: Sequence[IncomingPost]) -> list[Receipt]:
    """Stores what is new from consenting members, in a fixed number of queries. One receipt a post."""
    try:
        return _accept(forum, posts)
    except IntegrityError:
        # Someone sent one of these ids for another member just now. A second look will find it.
        return _accept(forum, posts)


@transaction.atomic
def _accept(forum: Forum, incoming: Sequence[IncomingPost]) -> list[Receipt]:
    now = timezone.now()
    authors = {_storable(q.author) for post in incoming for q in quotes.tagged_quotes(post.text) if q.author}
    members = post_tables.consenting(forum, {post.member for post in incoming} | authors, authors, lock=True)
    known = post_tables.wordings(forum, {post.id for post in incoming})
    receipts, changes = judge(incoming, members, known, now)
    if changes:
        _store(forum, changes, {name or member_id: pk for pk, member_id, name in members}, now)
        jobs.wake(jobs.SCORE)
    return receipts


def judge(
    incoming: Sequence[IncomingPost], members: Iterable[MemberRow], known: Iterable[WordingRow], now: datetime
) -> tuple[list[Receipt], list[Change]]:
    """Each post's receipt, and the wordings to store. It writes nothing, so a dry run can ask it too."""
    consenting = {member_id: pk for pk, member_id, _ in members}
    posts: dict[str, KnownPost] = {}
    for post_id, pk, owner, number, digest, edited_at in known:
        wordings = posts.setdefault(post_id, KnownPost(pk, owner, [])).wordings
        if number:
            wordings.append((number, digest, edited_at))

    receipts, changes = [], []
    for sent in incoming:
        member, post = consenting.get(sent.member), posts.get(sent.id)
        if member is None:
            receipts.append(Receipt.NO_CONSENT)
        elif post is None:
            wording = _wording(sent, 1, now)
            post = posts[sent.id] = KnownPost(None, member, [wording])
            changes.append((sent, post, wording))
            receipts.append(Receipt.ACCEPTED)
        elif post.member != member:
            receipts.append(Receipt.WRONG_MEMBER)
        elif not post.wordings:
            receipts.append(Receipt.DELETED)
        elif _is_repeat(wording := _wording(sent, len(post.wordings) + 1, now), post.wordings):
            receipts.append(Receipt.UNCHANGED)
        else:
            post.wordings.append(wording)
            changes.append((sent, post, wording))
            receipts.append(Receipt.REVISED)
    return receipts, changes


def _wording(sent: IncomingPost, number: int, now: datetime) -> Wording:
    # Saving a file on Windows can change its line ends, which is no edit.
    digest = keyed_hash("digest", sent.title, sent.text.replace("\r\n", "\n"))
    return number, digest, _plausible(sent.edited_at, now) if sent.edited_at else None


def _is_repeat(wording: Wording, earlier: list[Wording]) -> bool:
    """Known words are a repeat, unless a later edit has brought them back."""
    number, digest, edited_at = wording
    if all(known != digest for _, known, _ in earlier):
        return False
    order, current = max((wording_order(at, place), known) for place, known, at in earlier)
    undoes_an_edit = edited_at is not None and wording_order(edited_at, number)[0] > order[0]
    return current == digest or not undoes_an_edit


def _store(forum: Forum, changes: list[Change], names: dict[str, int], now: datetime) -> None:
    keys = iter(post_tables.new_post_keys(sum(number == 1 for _, _, (number, _, _) in changes)))
    live_from, unread = now - HISTORY_AFTER, (Reading.PENDING.value, 0, False)
    posts: list[tuple[Any, ...]] = []
    revisions: list[tuple[Any, ...]] = []
    with_live_posts = set()
    for sent, post, (number, digest, edited_at) in changes:
        created_at = _plausible(sent.created_at, now)
        if post.pk is None:
            post.pk = next(keys)
            details = sent.thread, sent.reply_to, sent.url, sent.likes, sent.shares
            posts.append((post.pk, sent.id, post.member, forum.pk, *details, created_at))
        live = number > 1 or max(created_at, edited_at or created_at) >= live_from
        if live:
            with_live_posts.add(post.member)
        text, quoted = _with_consenting_quotes(_storable(sent.text), names)
        revisions.append(
            (post.pk, number, digest, edited_at, _storable(sent.title), text, quoted, now, live, *unread)
        )
    post_tables.copy("triage_post", post_tables.POST, posts)
    post_tables.copy("triage_revision", post_tables.REVISION, revisions)
    show_on_open_cases(with_live_posts)


def _with_consenting_quotes(text: str, names: dict[str, int]) -> tuple[str, list[int] | None]:
    """The text less the quotes of anyone without consent, and the members whom it still quotes."""
    if not quotes.tagged_quotes(text):
        return text, None
    text, _ = quotes.without_quotes(text, lambda author: author not in names)
    return text, sorted({names[q.author] for q in quotes.tagged_quotes(text) if q.author in names}) or None


def _plausible(date: datetime, now: datetime) -> datetime:
    return date if EARLIEST_PLAUSIBLE <= date <= now else now


def _storable(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def show_on_open_cases(member_ids: set[int]) -> None:
    """Whoever has one of these cases on screen must look again before closing it."""
    if member_ids:
        Case.objects.open().filter(member__in=member_ids).update(version=F("version") + 1)


@transaction.atomic
def delete_post(*, forum: Forum, post_id: str) -> None:
    post = Post.objects.filter(forum=forum, external_id=post_id)
    for member in lock_members(pk__in=post.values("member")):
        if post.filter(deleted_at=None).update(deleted_at=timezone.now()):
            audit.record(Event.POST_DELETED, member=member, post=post.get().pk)
            show_on_open_cases({member.pk})
            erasure.erase_deleted_posts(member)
