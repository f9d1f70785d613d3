"""A member's history, and what a member model makes of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import fsum
from typing import Any, Protocol

from classifiers.contract.results import Result

EMOTIONS = ("sadness", "fear", "anger", "guilt", "joy", "warmth", "hope")

FEWEST_POSTS = 3
"""A signal from fewer posts says nothing that their own levels do not."""

SIGNAL_SHOWN = 0.5
"""From this `flagged` or `urgent` on, a signal counts."""


@dataclass(frozen=True, slots=True)
class MemberPost:
    """A post in a member's history. Whatever is unknown is None."""

    text: str
    title: str = ""
    created_at: datetime | None = None
    """With its time zone."""
    result: Result | None = None
    """The post model's reading. A model that needs it scores the post if it is missing."""
    likes: int | None = None
    shares: int | None = None
    replies: int | None = None
    """How many others answered it."""
    is_reply: bool | None = None
    image_scores: tuple[float, ...] = ()
    """What an image model gave each of its images."""


@dataclass(frozen=True, slots=True)
class History:
    id: str
    posts: tuple[MemberPost, ...]
    followers: int | None = None
    friends: int | None = None


@dataclass(frozen=True, slots=True)
class Signal:
    """How much a history reads like those rated flagged, and urgent. Context, never a prediction."""

    flagged: float
    urgent: float


@dataclass(frozen=True, slots=True)
class Digest:
    """What a member model keeps of one post or of many: a few sums, and no words.

    Digests under one model's `name` add up, in any order and any grouping.
    """

    posts: int = 0
    sums: tuple[float, ...] = ()
    """For the model alone."""
    emotions: tuple[float, ...] = ()
    """For each of EMOTIONS, how many of the posts show it. Empty if none is in English."""

    @classmethod
    def merge(cls, digests: Iterable["Digest"]) -> "Digest":
        digests = list(digests)
        return cls(
            sum(digest.posts for digest in digests),
            _add(digest.sums for digest in digests),
            _add(digest.emotions for digest in digests),
        )

    def as_json(self) -> list[Any]:
        return [self.posts, list(self.sums), list(self.emotions)]

    @classmethod
    def from_json(cls, digest: list[Any]) -> "Digest":
        return cls(digest[0], tuple(digest[1]), tuple(digest[2]))


def _add(rows: Iterable[tuple[float, ...]]) -> tuple[float, ...]:
    return tuple(map(fsum, zip(*filter(None, rows), strict=True)))


class MemberModel(Protocol):
    name: str
    """Changes whenever its digests or its signal would."""
    reads: int
    """How many of a window's latest posts `signal` needs in full. 0 for Lantern's own model."""

    def digest(self, posts: Sequence[MemberPost]) -> list[Digest]:
        """One for each post, which has its `result`."""

    def signal(self, digest: Digest, latest: History | None = None) -> Signal:
        """Of a window: its merged digests, and as many of its posts as `reads` asks for, oldest first."""


class ImageScorer(Protocol):
    name: str

    def score(self, images: Sequence[bytes]) -> list[float]:
        """For each image file, the probability that it relates to suicide risk."""
