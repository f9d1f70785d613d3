"""The short profile: the posts of a member that relate most to suicide risk, each said once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from classifiers.contract.histories import MemberPost
from classifiers.contract.wording import gist, likeness, sentences

SHORT_PROFILE = 15

_ALIKE = 0.6
"""The share of their pairs of words that near-duplicates have in common."""


@dataclass(frozen=True, slots=True)
class Entry:
    position: int
    """Among the posts that were given."""
    repeats: list[int] = field(default_factory=list)
    """The positions of the near-duplicates that are folded into it."""


def short_profile(posts: Sequence[MemberPost], size: int = SHORT_PROFILE) -> list[Entry]:
    """Most relevant first, and the latest first among equals. A post with no level has no place in it."""
    scored = [(at, post, post.result) for at, post in enumerate(posts) if post.result]
    ranked = sorted(
        (
            (result.relevance, post.created_at.timestamp() if post.created_at else 0, at, result.level.rank)
            for at, post, result in scored
            if result.level
        ),
        reverse=True,
    )
    kept: dict[_Wording, Entry] = {}
    for *_, position, rank in ranked:
        wording = _Wording(posts[position], rank)
        if original := next((other for other in kept if wording.repeats(other)), None):
            kept[original].repeats.append(position)
        elif len(kept) < size:
            kept[wording] = Entry(position)
    return list(kept.values())


class _Wording:
    def __init__(self, post: MemberPost, rank: int) -> None:
        self.text, self.rank = f"{post.title}\n{post.text}", rank
        self.words = gist(self.text)
        self.pairs = frozenset(pairwise(("", *self.words, "")))

    @cached_property
    def statements(self) -> set[tuple[str, ...]]:
        return {words for start, end in sentences(self.text) if (words := gist(self.text[start:end]))}

    def repeats(self, other: "_Wording") -> bool:
        """One word can change a statement of risk, so a flagged post must have no sentence of its own."""
        if self.rank > other.rank or likeness(self.pairs, other.pairs) < _ALIKE:
            return False
        return (
            self.rank == other.rank == 0 or self.words == other.words or self.statements <= other.statements
        )
