"""Keeps a candidate's readings, apart from the scores that the queue and the pages use."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from classifiers import contract
from triage.actions import registry
from triage.actions.locks import lock_members
from triage.models import Revision
from triage.models.registry import Bundle, ShadowScore, Standing
from triage.selectors.registry import live_bundle
from triage.selectors.shadow import Part

POSTS_AT_ONCE = 100
"""Their members' live posts wait while these are stored."""

Both = tuple[contract.Result, contract.Result]
"""The candidate's result for a revision, whose id it bears, and the live model's."""


def record(
    candidate: Bundle, live: Bundle | None, live_version: str, parts: dict[int, Part], results: Sequence[Both]
) -> None:
    if candidate.compared_with != live_version:
        with transaction.atomic():
            candidate.shadow_scores.all().delete()
            Bundle.objects.filter(pk=candidate.pk).update(compared_with=live_version, compared_at=None)
    for at in range(0, len(results), POSTS_AT_ONCE):
        _store(candidate, results[at : at + POSTS_AT_ONCE])
    _publish(candidate, live, parts)


@transaction.atomic
def _store(candidate: Bundle, results: Sequence[Both]) -> None:
    """Drops the result for anything that was erased or withdrawn in the meantime."""
    if not registry.locked(candidate, Standing.SHADOW):
        return
    revisions = Revision.objects.filter(pk__in=[int(ours.id) for ours, _ in results])
    members = lock_members(pk__in=revisions.values("post__member"), held_until=None)
    left = set(revisions.filter(post__member__in=members).values_list("pk", flat=True))
    ShadowScore.objects.bulk_create(
        ShadowScore(
            bundle=candidate,
            revision_id=int(ours.id),
            level=str(ours.level),
            expected_rank=sum(level.rank * ours.probabilities[level] for level in contract.Level),
            live_level=str(theirs.level),
        )
        for ours, theirs in results
        if int(ours.id) in left
    )


@transaction.atomic
def _publish(candidate: Bundle, live: Bundle | None, parts: dict[int, Part]) -> None:
    """A stored reading counts for nothing until this step, so a comparison is never seen half made."""
    if not registry.locked(candidate, Standing.SHADOW) or live_bundle(candidate.language) != live:
        return
    changes: dict[Part | None, list[int]] = defaultdict(list)
    # Only an erasure holds one of these, and waiting for it could deadlock.
    scores = candidate.shadow_scores.select_for_update(skip_locked=True)
    for pk, revision_id, *was in scores.values_list("pk", "revision", *asdict(Part())):
        if (part := parts.get(revision_id)) != Part(*was):
            changes[part].append(pk)
    for part, ids in changes.items():
        rows = ShadowScore.objects.filter(pk__in=ids)
        if part:
            rows.update(**asdict(part))
        else:
            rows.delete()
    Bundle.objects.filter(pk=candidate.pk).update(compared_at=timezone.now())
