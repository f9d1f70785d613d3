"""The short profile and its summary, made afresh from a few posts. Whoever calls these audits the reading."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from classifiers import contract
from triage.models import Member, Revision, Score
from triage.selectors.posts import ShownPost, Wording, shown_of

CANDIDATES = 30
"""For each account and round. One round is enough, unless the member repeats themselves."""
ROUNDS = 8
_STANDS_ALONE = 7
"""Words."""
_LEAD_IN = 14
_ENDS = ".!?…\"'”’)]"


@dataclass(kw_only=True)
class ProfilePost(ShownPost):
    """`current` is its most relevant wording, so that an edit cannot take a post out of the profile."""

    latest: Wording
    place: int
    """By relevance, from 0."""
    times: list[datetime]
    """When it and the posts that are folded into it were written, in order."""

    @property
    def superseded(self) -> bool:
        return self.latest is not self.current


@dataclass(frozen=True)
class Sentence:
    source: ProfilePost
    text: str
    lead_in: str
    """The words before a sentence that is too short to stand alone."""


def short_profile(accounts: Sequence[Member]) -> list[ProfilePost]:
    """The posts that relate most to suicide risk, each said once, the last said first."""
    groups = _folded(accounts)
    copies = _copies(accounts, groups)
    shown = {each.post.pk: each for each in shown_of(accounts, [group[0].post_id for group in groups])}
    profile = []
    for place, group in enumerate(groups):
        # A linked account is not locked, so its post may have been erased since.
        each = shown.get(group[0].post_id)
        if each and (wording := next((w for w in each.wordings if w.revision == group[0]), None)):
            times = {revision.post_id: revision.post.created_at for revision in group}
            for digest in {revision.digest for revision in group}:
                times |= copies[digest]
            kept: dict[str, Any] = vars(each) | {"current": wording, "earlier": []}
            profile.append(
                ProfilePost(**kept, latest=each.current, place=place, times=sorted(times.values()))
            )
    return sorted(profile, key=lambda each: each.times[-1], reverse=True)


def _folded(accounts: Sequence[Member]) -> list[list[Revision]]:
    """Most relevant first: each wording that has a place, followed by its near-duplicates."""
    best: dict[int, Score] = {}
    for _ in range(ROUNDS):
        seen = Q(revision__post__in=list(best)) | Q(
            revision__digest__in={s.revision.digest for s in best.values()}
        )
        unseen = Score.objects.exclude(seen).select_related("revision__post").order_by("-relevance", "-pk")
        batches = [list(unseen.filter(member=account)[:CANDIDATES]) for account in accounts]
        for batch in batches:
            for score in batch:
                best.setdefault(score.revision.post_id, score)
        scores = list(best.values())
        entries = contract.short_profile([Wording(score.revision, score).for_model() for score in scores])
        to_beat = scores[entries[-1].position].relevance if len(entries) == contract.SHORT_PROFILE else -1
        if all(len(batch) < CANDIDATES or batch[-1].relevance <= to_beat for batch in batches):
            break
    return [[scores[at].revision for at in (entry.position, *entry.repeats)] for entry in entries]


def _copies(accounts: Sequence[Member], groups: list[list[Revision]]) -> dict[str, dict[int, datetime]]:
    """The dates of exact copies, by digest and post. Later rounds pass over them, and one may be today's."""
    copies: dict[str, dict[int, datetime]] = defaultdict(dict)
    digests = Counter(revision.digest for group in groups for revision in group)
    repeated = [digest for digest, times in digests.items() if times > 1]
    if repeated and digests.total() >= contract.SHORT_PROFILE:
        found = Revision.objects.filter(post__member__in=accounts, digest__in=repeated)
        for digest, post_id, created_at in found.values_list("digest", "post", "post__created_at"):
            copies[digest][post_id] = created_at
    return copies


def summary(profile: Sequence[ProfilePost]) -> list[Sentence]:
    """A few of the member's own sentences, as they stand now, oldest first."""
    ranked = sorted(profile, key=lambda each: each.place)
    posts = [each.latest.for_model() for each in ranked]
    chosen = sorted(
        contract.summary(posts),
        key=lambda s: (ranked[s.position].post.created_at, s.field == "text", s.start),
    )
    return [_sentence(ranked[s.position], getattr(posts[s.position], s.field), s) for s in chosen]


def _sentence(source: ProfilePost, whole: str, place: contract.Sentence) -> Sentence:
    before, after = whole[: place.start].rpartition("\n")[2].split(), whole[place.end :].lstrip(" ")
    words = whole[place.start : place.end].split()
    # A very long sentence is cut, and must then not pass for a whole one.
    cut_before = bool(before) and before[-1][-1] not in _ENDS
    cut_after = after[:1].isalnum() and words[-1][-1] not in _ENDS
    lead_in = before if len(words) < _STANDS_ALONE else []
    return Sentence(
        source,
        "…" * cut_before + " ".join(words) + "…" * cut_after,
        "…" * (len(lead_in) > _LEAD_IN) + " ".join(lead_in[-_LEAD_IN:]),
    )
