"""Hands pending revisions to a model, and turns its results into scores and concerns."""

import logging
import time
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from classifiers import contract
from triage import ordering
from triage.actions import blind_reviews, concerns, derived, drift, erasure, in_bulk, stand_ins
from triage.actions.concerns import News
from triage.actions.locks import lock_members_by_id
from triage.models import Concern, Level, Member, Reading, Revision, Score, Why
from triage.ordering import Findings
from triage.selectors.compiled import Slot, compiled

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=30)
# A live post can wait while a batch of history is stored, so those are smaller.
BATCH_POSTS = {True: 200, False: 64}
BATCH_CHARACTERS = 100_000
GIVE_WAY_WITHIN = 0.03
"""Seconds of reading history between looks for a live post."""
FIRST_SLICE_CHARACTERS = 2000.0
CANARY = contract.Post("canary", "Good morning, everyone.")
REVIEW_WITHIN = timedelta(days=90)
SHOW_TOPIC_FROM = 0.35


def score_next_batch(scorer: contract.Scorer) -> int:
    """Scores one batch, live posts first, and returns its size."""
    if not (batch := lease()):
        return 0
    try:
        findings = read(batch, scorer) if batch[0].live else _read_giving_way(batch, scorer)
        _give_back([revision for revision in batch if revision.pk not in findings])
        batch = [revision for revision in batch if revision.pk in findings]
        store(batch, findings)
    except Exception:
        log.exception("Scoring failed for revisions %s.", [revision.pk for revision in batch])
        _release(batch, scorer)
    return len(batch)


def _read_giving_way(history: Sequence[Revision], scorer: contract.Scorer) -> dict[int, Findings]:
    """Reads a moment's worth at a time, and stops early once a live post is waiting."""
    findings: dict[int, Findings] = {}
    left, room = list(history), FIRST_SLICE_CHARACTERS
    while left and not (findings and _free_live_post(now=timezone.now())):
        sizes = list(accumulate(len(revision.text) + len(revision.title) + 1 for revision in left))
        count, started = max(bisect_right(sizes, room), 1), time.perf_counter()
        findings |= read(left[:count], scorer)
        left, room = left[count:], sizes[count - 1] * GIVE_WAY_WITHIN / (time.perf_counter() - started)
    return findings


def _free(now: datetime | Slot) -> QuerySet[Revision]:
    return Revision.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), reading=Reading.PENDING)


@compiled
def _free_live_post(*, now: Slot) -> QuerySet[Revision, Any]:
    return _free(now).filter(live=True).order_by("pk").values_list("pk")[:1]


def _give_back(unread: Sequence[Revision]) -> None:
    """They were never tried, so it costs them no attempt."""
    if unread:
        ours = Revision.objects.filter(pk__in=[r.pk for r in unread], leased_until=unread[0].leased_until)
        ours.update(leased_until=None, attempts=F("attempts") - 1)


def _release(batch: Sequence[Revision], scorer: contract.Scorer) -> None:
    """Frees a failed batch. A model that fails on everything raises, and costs the posts no attempt."""
    to_retry = Revision.objects.filter(pk__in=[r.pk for r in batch if r.attempts <= MAX_ATTEMPTS])
    to_retry.update(leased_until=None)
    try:
        scorer.score([CANARY])
    except Exception:
        to_retry.update(attempts=F("attempts") - 1)
        raise


@transaction.atomic
def lease() -> list[Revision]:
    """Takes work that no other worker has. The attempt counts now, in case this one dies of it."""
    now = timezone.now()
    for live in (True, False):
        candidates = (
            _free(now)
            .filter(live=live)
            .order_by("pk")
            .select_for_update(skip_locked=True, no_key=True)
            .values_list("pk", "attempts", Length("text"))[: BATCH_POSTS[live]]
        )
        if ids := _batch(list(candidates), BATCH_CHARACTERS):
            leased = Revision.objects.filter(pk__in=ids)
            leased.update(attempts=F("attempts") + 1, leased_until=now + LEASE)
            return list(leased.select_related("post").order_by("pk"))
    return []


def _batch(candidates: list[tuple[int, int, int]], room: int) -> list[int]:
    """A post that was in a failed batch goes alone, so that it cannot take others down with it."""
    ids: list[int] = []
    for pk, attempts, length in candidates:
        room -= length
        if ids and (attempts or room < 0):
            break
        ids.append(pk)
        if attempts:
            break
    return ids


def read(batch: Sequence[Revision], scorer: contract.Scorer) -> dict[int, Findings]:
    wordings = {r.pk: (r.title, r.text) for r in batch if r.attempts <= MAX_ATTEMPTS}
    return {revision.pk: Findings() for revision in batch} | ordering.findings_of(wordings, scorer)


@transaction.atomic
def store(batch: Sequence[Revision], findings: dict[int, Findings]) -> None:
    """Drops the result for anything that was erased, withdrawn, cut or scored elsewhere in the meantime."""
    members = lock_members_by_id(revision.post.member_id for revision in batch)
    pending = Revision.objects.filter(pk__in=findings, reading=Reading.PENDING)
    fresh = pending.select_related("post").defer("title", "text").order_by("pk")
    quoted_then = {revision.pk: revision.quoted for revision in batch}
    revisions = [
        r for r in fresh.select_for_update(no_key=True, of=["self"]) if r.quoted == quoted_then[r.pk]
    ]

    scores = {}
    for revision in revisions:
        own = findings[revision.pk].own
        if own is None or own.reason:
            revision.reading = Reading(own.reason) if own and own.reason else Reading.FAILED
        else:
            revision.reading = Reading.SCORED
            scores[revision.pk] = score_of(revision, own, findings[revision.pk].quoted)
    in_bulk.insert(scores.values())
    derived.digest_again(revisions)
    for reading in {revision.reading for revision in revisions}:
        done = [revision.pk for revision in revisions if revision.reading == reading]
        Revision.objects.filter(pk__in=done).update(reading=reading, leased_until=None)

    blind_reviews.sample(scores.values())
    drift.count_unsupported(revisions)

    live = [
        _news_of_live_post(members[r.post.member_id], r, scores.get(r.pk), findings[r.pk])
        for r in revisions
        if r.live
    ]
    severe_history = [s for s in scores.values() if s.level == Level.SEVERE and not s.revision.live]
    reviews = [news for score in severe_history if (news := _review(members[score.member_id], score))]
    concerns.add_concerns(stand_ins.replace(live) + reviews)
    for member_id in {revision.post.member_id for revision in revisions if revision.post.deleted_at}:
        erasure.erase_deleted_posts(members[member_id])


def score_of(revision: Revision, own: contract.Result, quoted: contract.Result | None) -> Score:
    findings = Findings(own, quoted)
    evidence = own.evidence + (quoted.evidence if quoted and findings.quote_is_alarming else ())
    likely = sorted(own.topics, key=own.topics.__getitem__, reverse=True)
    return Score(
        revision=revision,
        member_id=revision.post.member_id,
        model=own.model,
        language=own.language or "",
        level=str(own.level),
        probabilities=own.probabilities,
        relevance=own.relevance,
        about=str(own.about),
        other_at_risk=own.other_at_risk or 0,
        distress=own.distress or 0,
        evidence=[span.as_json() for span in evidence],
        stressors=[span.as_json() for span in own.stressors],
        topics=[topic for topic in likely if own.topics[topic] >= SHOW_TOPIC_FROM],
        queued=revision.live and ordering.why_it_matters(findings) is not None,
    )


def _news_of_live_post(member: Member, revision: Revision, score: Score | None, findings: Findings) -> News:
    why, sureness = ordering.why_it_matters(findings) or (Why.CLEAR, 0)
    return News(member, why, revision.received_at, score.level if score else "", revision, score, sureness)


def _review(member: Member, score: Score) -> News | None:
    """History opens one review case. Once that is decided, only a more recent post opens another."""
    now, revision, written = timezone.now(), score.revision, score.revision.post.created_at
    if now - max(written, revision.edited_at or written) > REVIEW_WITHIN:
        return None
    reviewed = Concern.objects.filter(
        case__member=member, why=Why.REVIEW, settled_by__isnull=False, revision__post__created_at__gte=written
    )
    return None if reviewed.exists() else News(member, Why.REVIEW, now, score.level, revision, score)
