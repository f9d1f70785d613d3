"""The one way in for posts, from the API, a webhook or a file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone

from triage import jobs
from triage.actions import audit, erasure
from triage.actions.locks import lock_members
from triage.keys import keyed_hash
from triage.models import Case, Event, Forum, Member, Post, Revision
from triage.text import quotes

HISTORY_AFTER = timedelta(days=7)
EARLIEST_PLAUSIBLE = datetime(1990, 1, 1, tzinfo=UTC)

# Postgres stores neither. One character stands in for one, so offsets still hold.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(slots=True)
class IncomingPost:
    id: str
    member: str
    text: str
    created_at: datetime
    title: str = ""
    edited_at: datetime | None = None
    thread: str = ""
    reply_to: str = ""
    url: str = ""
    likes: int | None = None
    shares: int | None = None


class Receipt(StrEnum):
    ACCEPTED = "accepted"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    NO_CONSENT = "no_consent"
    DELETED = "deleted"
    WRONG_MEMBER = "wrong_member"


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
    authors = {q.author for post in incoming for q in quotes.tagged_quotes(_storable(post.text)) if q.author}
    wanted = Q(external_id__in={post.member for post in incoming} | authors) | Q(name__in=authors)
    consenting = lock_members(wanted, forum=forum, held_until=None)
    by_id = {member.external_id: member for member in consenting}
    by_name = {str(member): member for member in consenting}

    known = Post.objects.filter(forum=forum, external_id__in={post.id for post in incoming})
    posts = {post.external_id: post for post in known}
    wordings: dict[str, list[Revision]] = defaultdict(list)
    names = {post.pk: post.external_id for post in posts.values()}
    for revision in Revision.objects.filter(post__in=names).defer("title", "text"):
        wordings[names[revision.post_id]].append(revision)

    receipts, new_posts, new_revisions = [], [], []
    for sent in incoming:
        member, post, earlier = by_id.get(sent.member), posts.get(sent.id), wordings[sent.id]
        if member is None:
            receipts.append(Receipt.NO_CONSENT)
        elif post and post.member_id != member.pk:
            receipts.append(Receipt.WRONG_MEMBER)
        elif post and not earlier:
            receipts.append(Receipt.DELETED)
        elif _is_repeat(revision := _revision(sent, earlier, by_name, now), earlier):
            receipts.append(Receipt.UNCHANGED)
        else:
            receipts.append(Receipt.REVISED if post else Receipt.ACCEPTED)
            if post is None:
                post = posts[sent.id] = _post(sent, member, now)
                new_posts.append(post)
            revision.post = post
            earlier.append(revision)
            new_revisions.append(revision)

    Post.objects.bulk_create(new_posts)
    Revision.objects.bulk_create(new_revisions)
    _show_on_open_cases({revision.post.member_id for revision in new_revisions if revision.live})
    if new_revisions:
        jobs.wake(jobs.SCORE)
    return receipts


def _post(sent: IncomingPost, member: Member, now: datetime) -> Post:
    return Post(
        forum_id=member.forum_id,
        member=member,
        external_id=sent.id,
        thread=sent.thread,
        reply_to=sent.reply_to,
        url=sent.url,
        likes=sent.likes,
        shares=sent.shares,
        created_at=_plausible(sent.created_at, now),
    )


def _revision(
    sent: IncomingPost, earlier: list[Revision], members: dict[str, Member], now: datetime
) -> Revision:
    text, _ = quotes.without_quotes(_storable(sent.text), lambda author: author not in members)
    quoted = {members[q.author].pk for q in quotes.tagged_quotes(text) if q.author in members}
    created_at = _plausible(sent.created_at, now)
    edited_at = _plausible(sent.edited_at, now) if sent.edited_at else None
    return Revision(
        number=len(earlier) + 1,
        title=_storable(sent.title),
        text=text,
        digest=keyed_hash("digest", sent.title, sent.text),
        quoted=sorted(quoted) or None,
        edited_at=edited_at,
        received_at=now,
        live=bool(earlier) or now - max(created_at, edited_at or created_at) <= HISTORY_AFTER,
    )


def _is_repeat(revision: Revision, earlier: list[Revision]) -> bool:
    """Known words are a repeat, unless a later edit has brought them back."""
    if not any(known.digest == revision.digest for known in earlier):
        return False
    current = max(earlier, key=lambda known: known.order)
    undoes_an_edit = revision.edited_at is not None and revision.order[0] > current.order[0]
    return current.digest == revision.digest or not undoes_an_edit


def _plausible(date: datetime, now: datetime) -> datetime:
    return date if EARLIEST_PLAUSIBLE <= date <= now else now


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _show_on_open_cases(member_ids: set[int]) -> None:
    """Whoever has one of these cases on screen must look again before closing it."""
    if member_ids:
        Case.objects.open().filter(member__in=member_ids).update(version=F("version") + 1)


@transaction.atomic
def delete_post(*, forum: Forum, post_id: str) -> None:
    post = Post.objects.filter(forum=forum, external_id=post_id)
    for member in lock_members(pk__in=post.values("member")):
        if post.filter(deleted_at=None).update(deleted_at=timezone.now()):
            audit.record(Event.POST_DELETED, member=member, post=post.get().pk)
            _show_on_open_cases({member.pk})
            erasure.erase_deleted_posts(member)
