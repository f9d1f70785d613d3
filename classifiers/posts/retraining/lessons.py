"""What a retraining learns from: the team's judgements, and the invented posts that it rehearses."""

from dataclasses import dataclass, replace

from classifiers.contract import Level, Post, Span
from classifiers.datasets import join_title, read_own
from classifiers.posts.training.examples import Example, at_least, from_triage

_BEYOND_DOUBT: dict[str, tuple[float | None, ...]] = {
    Level.NONE: (0, 0, 0),
    Level.LOW: (1, None, 0),
    Level.MODERATE: (1, 1, None),
    Level.SEVERE: (1, 1, 1),
}
"""A team may take a post for one level more pressing than we do, and rehearsal must not argue with that."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """A post as the team judged it. None is "they did not say"."""

    post: Post
    level: Level | None
    stressors: tuple[Span, ...] | None = None

    def example(self) -> Example:
        shifts = {"title": 0, "text": len(join_title(self.post.title, ""))}
        spans = sorted(
            (span.start + shifts[span.field], span.end + shifts[span.field], span.category or "other")
            for span in self.stressors or ()
        )
        return Example(
            join_title(self.post.title, self.post.text),
            at_least(self.level) if self.level else (None, None, None),
            stressors=None if self.stressors is None else tuple(spans),
        )


def rehearsal(language: str) -> list[Example]:
    """Without their stressors, which the shipped model's own reading stands in for."""
    return [
        replace(from_triage(row), at_least=_BEYOND_DOUBT[row["level"]], stressors=None)
        for row in read_own("written/*")
        if (row["language"], row["split"]) == (language, "train")
    ]
