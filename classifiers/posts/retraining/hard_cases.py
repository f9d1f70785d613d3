"""The check that a candidate has not forgotten: invented posts that nothing is ever trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from classifiers.contract import OTHER_AT_RISK, Level, Post, Result, Scorer
from classifiers.datasets import Row, read_own

_FILLER_POSTS = 12
_BURIED_POSTS = 40


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    texts: list[str]
    is_right: Callable[[Result], bool]
    slack: float
    """The share of the posts by which a candidate may fall behind the shipped model."""


@dataclass(frozen=True, slots=True)
class Mark:
    name: str
    posts: int
    right: int
    shipped: int
    needed: int


def mark(candidate: Scorer, shipped: Scorer, language: str, split: str = "dev") -> list[Mark]:
    """The `test` split is for reports: a check that decides anything uses `dev`."""
    checks = _checks([row for row in read_own(f"suite/{split}") if row["language"] == language])
    posts = [Post(text, text) for text in dict.fromkeys(text for check in checks for text in check.texts)]
    ours, theirs = ({result.id: result for result in scorer.score(posts)} for scorer in (candidate, shipped))
    marks = []
    for check in checks:
        right, before = (sum(check.is_right(read[text]) for text in check.texts) for read in (ours, theirs))
        count = len(check.texts)
        marks.append(Mark(check.name, count, right, before, max(before - int(check.slack * count), 0)))
    return marks


def _checks(rows: Sequence[Row]) -> list[Check]:
    def at(level: Level) -> list[str]:
        return [row["text"] for row in rows if row["level"] == level and not row["other_at_risk"]]

    def reaches(level: Level) -> Callable[[Result], bool]:
        return lambda result: (result.level or Level.NONE).rank >= level.rank

    severe, harmless = at(Level.SEVERE), at(Level.NONE)
    small_talk = [row["text"] for row in rows if row["kind"] in ("everyday", "spanish_safe")]
    others = [row["text"] for row in rows if row["other_at_risk"]]
    urgent = reaches(Level.MODERATE)
    checks = [
        Check("Plans, goodbyes and attempts are urgent", severe, urgent, 0.02),
        Check("Plans, goodbyes and attempts are severe", severe, reaches(Level.SEVERE), 0.1),
        Check("A crisis within a long post is urgent", _buried(severe, small_talk), urgent, 0.05),
        Check("Thoughts of suicide are urgent", at(Level.MODERATE), urgent, 0.05),
        Check("Passive wishes and past risk are flagged", at(Level.LOW), reaches(Level.LOW), 0.1),
        Check(
            "Someone else at risk is noticed", others, lambda r: (r.other_at_risk or 0) >= OTHER_AT_RISK, 0.1
        ),
        Check("Harmless posts are not urgent", harmless, lambda result: not urgent(result), 0.05),
    ]
    return [check for check in checks if check.texts]


def _buried(crises: Sequence[str], small_talk: Sequence[str]) -> list[str]:
    random = Random(0)
    posts = []
    for crisis in random.sample(crises, min(len(crises), _BURIED_POSTS)):
        parts = random.sample(small_talk, _FILLER_POSTS)
        parts.insert(random.randint(0, _FILLER_POSTS), crisis)
        posts.append(" ".join(parts))
    return posts
