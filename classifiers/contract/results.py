"""A post, and what the post model makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Protocol

MAX_CHARACTERS = 200_000
"""The longest post that is scored, title included. A longer one goes to a person unscored."""

Field = Literal["title", "text"]

STRESSOR_CATEGORIES = (
    "partner", "family", "isolation", "work", "school", "money",
    "health", "abuse", "loss", "substance", "identity", "other",
)  # fmt: skip

TOPICS = (
    "addiction", "adhd", "anxiety", "autism", "bipolar", "bpd",
    "depression", "eating", "ocd", "psychosis", "ptsd", "suicide",
)  # fmt: skip


class Level(StrEnum):
    """How soon a person should read a post, least urgent first."""

    NONE = "none"
    LOW = "low"
    MODERATE = "moderate"
    SEVERE = "severe"

    @property
    def rank(self) -> int:
        return list(Level).index(self)

    @property
    def urgent(self) -> bool:
        return self in (Level.MODERATE, Level.SEVERE)


_RELEVANCE = {Level.LOW: 0.6, Level.MODERATE: 0.85, Level.SEVERE: 1.0}


class About(StrEnum):
    """Whose suicidality or self-harm a post speaks of."""

    SELF = "self"
    OTHER = "other"
    PAST = "past"
    DENIED = "denied"
    TOPIC = "topic"
    FIGURE = "figure"
    NO = "no"


class Reason(StrEnum):
    """Why a post cannot be scored."""

    NO_WORDS = "no_words"
    TOO_LONG = "too_long"
    LANGUAGE = "unsupported_language"


@dataclass(frozen=True, slots=True)
class Post:
    id: str
    text: str
    title: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    """A passage, in code points of the field as it was given."""

    field: Field
    start: int
    end: int
    category: str | None = None

    def as_json(self) -> dict[str, Any]:
        place = {"field": self.field, "start": self.start, "end": self.end}
        return place if self.category is None else {**place, "category": self.category}


@dataclass(frozen=True, slots=True)
class Result:
    """One post's reading. With a `reason`, the post was not scored and `level` is None."""

    id: str
    model: str
    language: str | None = None
    level: Level | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    urgency: float | None = None
    """The probability that the level is moderate or severe."""
    about: About | None = None
    other_at_risk: float | None = None
    """The probability that someone other than the writer is at risk, whatever `about` says."""
    distress: float | None = None
    evidence: tuple[Span, ...] = ()
    stressors: tuple[Span, ...] = ()
    topics: dict[str, float] = field(default_factory=dict)
    """A probability for each of TOPICS. What they leave of 1 is "no topic"."""
    reason: Reason | None = None

    @property
    def relevance(self) -> float:
        """How much the post relates to suicide risk, from 0 to 1."""
        return sum(weight * self.probabilities.get(level, 0) for level, weight in _RELEVANCE.items())

    def as_json(self) -> dict[str, Any]:
        result = {
            "id": self.id,
            "language": self.language,
            "level": self.level,
            "probabilities": self.probabilities,
            "urgency": self.urgency,
            "about": self.about,
            "other_at_risk": self.other_at_risk,
            "distress": self.distress,
            "evidence": [span.as_json() for span in self.evidence],
            "stressors": [span.as_json() for span in self.stressors],
            "topics": self.topics,
            "model": self.model,
        }
        return result if self.reason is None else {**result, "reason": self.reason}

    @classmethod
    def from_json(cls, result: dict[str, Any]) -> "Result":
        kinds = {"level": Level, "about": About, "reason": Reason}
        words = {name: kind(result[name]) for name, kind in kinds.items() if result.get(name)}
        spans = {name: tuple(Span(**span) for span in result[name]) for name in ("evidence", "stressors")}
        fields: dict[str, Any] = result | words | spans
        return cls(**fields)


OTHER_AT_RISK = 0.1
"""From this `other_at_risk` on, a post counts as "someone else at risk". A miss costs ten false alarms."""

DISTRESSED = 0.5
"""From this `distress` on, a post counts as distress."""


class Scorer(Protocol):
    def score(self, posts: Sequence[Post]) -> list[Result]:
        """One result for each post, in the same order."""
