"""Hands pending revisions to a model, and turns its results into scores and concerns."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Length
from django.utils import timezone

from classifiers import contract
from triage.actions import audit, concerns, erasure
from triage.actions.locks import lock_members_by_id
from triage.models import Concern, Event, Level, Member, Reading, Revision, Score, State, Why
from triage.text import quotes

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=30)
BATCH_POSTS = 64
# A live post waits for the batch under way, so batches of history are kept short.
BATCH_CHARACTERS = {True: 100_000, False: 30_000}
CANARY = contract.Post("canary", "Good morning, everyone.")
REVIEW_WITHIN = timedelta(days=90)
SHOW_TOPIC_FROM = 0.35
RELEVANCE = {Level.LOW: 0.6, Level.MODERATE: 0.85, Level.SEVERE: 1.0}


@dataclass(frozen=True)
class Findings:
    """What the model made of a revision. `own` is None once it has failed too often."""

    own: contract.Result | None = None
    quoted: contract.Result | None = None


def score_next_batch(scorer: contract.Scorer) -> int:
    """Scores one batch, live posts first, and returns its size."""
    batch = lease()
    try:
        store(batch, read(batch, scorer))
    except Exception:
        log.exception("Scoring failed for revisions %s.", [revision.pk for revision in batch])
        _release(batch, scorer)
    return len(batch)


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
    free = Revision.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), reading=Reading.PENDING)
    for live in (True, False):
        candidates = (
            free.filter(live=live)
            .order_by("pk")
            .select_for_update(skip_locked=True, no_key=True)
            .values_list("pk", "attempts", Length("text"))[:BATCH_POSTS]
        )
        if ids := _batch(list(candidates), BATCH_CHARACTERS[live]):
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
    """Scores each writer's own words, and what they quote apart from them."""
    posts = []
    for revision in batch:
        if revision.attempts <= MAX_ATTEMPTS:
            own, quoted = quotes.split(revision.text)
            posts.append(contract.Post(f"own {revision.pk}", own, revision.title))
            if quoted:
                posts.append(contract.Post(f"quoted {revision.pk}", quoted))
    results = {result.id: result for result in scorer.score(posts)} if posts else {}
    return {r.pk: Findings(results.get(f"own {r.pk}"), results.get(f"quoted {r.pk}")) for r in batch}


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
            scores[revision.pk] = _score(revision, own, findings[revision.pk].quoted)
    Score.objects.bulk_create(scores.values())
    for reading in {revision.reading for revision in revisions}:
        done = [revision.pk for revision in revisions if revision.reading == reading]
        Revision.objects.filter(pk__in=done).update(reading=reading, leased_until=None)

    for revision in revisions:
        member, score = members[revision.post.member_id], scores.get(revision.pk)
        if revision.live:
            _queue_live(member, revision, score, findings[revision.pk])
        elif score and score.level == Level.SEVERE:
            _queue_review(member, revision, score)
    for member_id in {revision.post.member_id for revision in revisions if revision.post.deleted_at}:
        erasure.erase_deleted_posts(members[member_id])


def _score(revision: Revision, own: contract.Result, quoted: contract.Result | None) -> Score:
    evidence = own.evidence + (quoted.evidence if quoted and _alarming(quoted) else ())
    likely = sorted(own.topics, key=own.topics.__getitem__, reverse=True)
    return Score(
        revision=revision,
        member_id=revision.post.member_id,
        model=own.model,
        language=own.language or "",
        level=str(own.level),
        probabilities=own.probabilities,
        relevance=sum(weight * own.probabilities[level] for level, weight in RELEVANCE.items()),
        about=str(own.about),
        other_at_risk=own.other_at_risk or 0,
        distress=own.distress or 0,
        evidence=[span.as_json() for span in evidence],
        stressors=[span.as_json() for span in own.stressors],
        topics=[topic for topic in likely if own.topics[topic] >= SHOW_TOPIC_FROM],
    )


def _alarming(quoted: contract.Result) -> bool:
    return bool(quoted.level and quoted.level.urgent) or (quoted.other_at_risk or 0) >= contract.OTHER_AT_RISK


def why_it_matters(findings: Findings) -> tuple[Why, float] | None:
    """The reason for a person to read a live post, and how sure of it the model is, from 0 to 1."""
    own, quoted = findings.own, findings.quoted
    if own and own.level and own.level.urgent:
        probability = own.probabilities[Level.SEVERE] if own.level == Level.SEVERE else own.urgency or 0
        return Why(own.level), min(max(2 * probability - 1, 0), 1)
    if own is None or own.reason:
        return Why.NOT_SCORED, 0
    if (own.other_at_risk or 0) >= contract.OTHER_AT_RISK or (quoted and _alarming(quoted)):
        return Why.OTHER_AT_RISK, 0
    if quoted and quoted.reason not in (None, contract.Reason.NO_WORDS):
        return Why.NOT_SCORED, 0
    if own.level == Level.LOW:
        return Why.LOW, 0
    return (Why.DISTRESS, 0) if (own.distress or 0) >= contract.DISTRESSED else None


def _queue_live(member: Member, revision: Revision, score: Score | None, findings: Findings) -> None:
    why, sureness = why_it_matters(findings) or (None, 0)
    # A post that waited has a concern that only stands in for its score.
    stand_in = revision.concerns.select_related("case").first() if revision.surfaced else None
    if stand_in and (
        why == Why.NOT_SCORED or (stand_in.settled_by_id and why not in (Why.SEVERE, Why.MODERATE))
    ):
        return
    if stand_in and not stand_in.settled_by_id:
        stand_in.delete()
        case = stand_in.case
        if (
            why is None
            and case.state == State.QUEUED
            and not case.first_read_at
            and not case.concerns.exists()
        ):
            audit.record(Event.CASE_SCORED_CLEAR, case=case)
            case.delete()
            erasure.erase_deleted_posts(member)
            return
        why = why or Why.CLEAR
    if why:
        level = score.level if score else ""
        concerns.add_concern(
            member,
            why,
            since=revision.received_at,
            level=level,
            revision=revision,
            score=score,
            sureness=sureness,
        )


def _queue_review(member: Member, revision: Revision, score: Score) -> None:
    """History opens one review case. Once that is decided, only a more recent post opens another."""
    now, written = timezone.now(), revision.post.created_at
    reviewed = Concern.objects.filter(
        case__member=member, why=Why.REVIEW, settled_by__isnull=False, revision__post__created_at__gte=written
    )
    if now - max(written, revision.edited_at or written) <= REVIEW_WITHIN and not reviewed.exists():
        concerns.add_concern(member, Why.REVIEW, since=now, level=score.level, revision=revision, score=score)
