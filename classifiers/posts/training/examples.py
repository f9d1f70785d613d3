"""Gathers labelled posts from every source into one shape."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from classifiers.contract import About, Level
from classifiers.datasets import Row, in_held_out_fold, join_title, read_own, read_set

Marks = tuple[tuple[int, int, str], ...]
"""Passages, each as its start, its end and its label."""

_DARK = frozenset({"sadness", "grief", "fear", "remorse", "nervousness", "disappointment", "caring"})
"""A comment with none of these emotions is taken to be harmless."""

_ASSESSORS = 0.75
"""How much the assessors' level counts beside the model's."""

_SUICIDE = re.compile(
    r"s.?[uc]+i?cid|\b(kill|off|hurt|harm|cut|hang|shoot|drown)\w* (my|him|her|them)sel|self.?harm|overdos"
    r"|\b(end|tak|took)\w* (it all|(my|his|her) (own )?life)|\b(to|wanna|just|rather|could|i) die\b"
    r"|\b(be|was|were|off) dead\b|want to (live|exist|be alive|be here)|worth living|give up on life"
    r"|\bkms\b|sewer.?slid|unaliv",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Example:
    """A post and what is known of it. None is "not labelled", and teaches nothing."""

    text: str
    at_least: tuple[float | None, ...] = (None, None, None)
    """The chance that the level is at least low, at least moderate, and severe."""
    about: About | None = None
    other: bool | None = None
    distress: bool | None = None
    evidence: tuple[int, int] | None = None
    stressors: Marks | None = None
    cues: Marks | None = None
    """Every sentence that shows the writer's own risk, with the level that it shows."""
    forum: str | None = None
    title_length: int = 0
    weight: float = 1.0
    taught: bool = False
    """Whether to learn what the teacher says of it too."""


def at_least(level: str) -> tuple[float, ...]:
    return tuple(float(Level(level).rank >= rank) for rank in (1, 2, 3))


def mentions_suicide(text: str) -> bool:
    """Keeps a post from being assumed harmless for its forum alone. Scoring never uses it."""
    return bool(_SUICIDE.search(text))


def from_triage(row: Row, forum: str | None = None) -> Example:
    about = About(row["about"])
    return Example(
        text=row["text"],
        at_least=at_least(row["level"]),
        about=about,
        # "self" comes first among the labels, so it can hide a second person at risk. It seldom does.
        other=row.get("other_at_risk", about is About.OTHER),
        distress=bool(row["distress"]),
        evidence=tuple(row["evidence"]) if row["evidence"] else None,
        stressors=tuple(map(tuple, row["stressors"])),
        cues=tuple(map(tuple, row["cues"])) if "cues" in row else None,
        forum=forum,
    )


def from_assessed(row: Row, labels: Row) -> Example:
    """The assessors gave a level alone. Where the model's label differs, the post is a close call."""
    assessed = at_least(row["level"])
    if "level" not in labels:
        return Example(row["text"], assessed, weight=1.5)
    example = from_triage(row | labels)
    return replace(example, at_least=tuple(map(_blend, assessed, at_least(labels["level"]))), weight=1.5)


def from_forum(row: Row) -> Example:
    text = join_title(row["title"], row["text"])
    example = Example(text, forum=row["topic"], title_length=len(text) - len(row["text"]))
    harmless = row["topic"] == "none" and not mentions_suicide(text)
    return replace(example, at_least=at_least("none"), other=False) if harmless else example


def from_tweet(row: Row, labels: Row) -> Example:
    """The authors' "suicidal" takes in passive wishes, so it says "flagged". The model's label says more."""
    if not labels:  # Teaching "not urgent" from the others alone would teach that no tweet is urgent.
        return Example(row["text"], (float(row["suicidal"]), None, None))
    low, moderate, severe = at_least(labels["level"])
    return Example(row["text"], (max(_blend(row["suicidal"], low), moderate), moderate, severe))


def _blend(assessed: float, modelled: float) -> float:
    return _ASSESSORS * assessed + (1 - _ASSESSORS) * modelled


def from_comment(row: Row) -> Example:
    return Example(row["text"], at_least("none"), other=False, weight=0.5)


def load_examples(data: Path, split: str) -> dict[str, list[Example]]:
    """The `train` or `dev` examples of each source."""

    def fold(name: str) -> list[Row]:
        return [row for row in read_set(data, name, "train") if in_held_out_fold(row) == (split == "dev")]

    posts = {row["id"]: row for row in read_set(data, "topics", split)}
    forums = {id_: from_forum(row) for id_, row in posts.items()}
    labelled = {row["id"]: row for row in read_set(data, "triage_model_labelled", split)}
    labels = {row["id"]: row for row in read_own("labels/*")}
    cues = {row["id"]: row for row in read_own("cues/*")}
    for id_, row in labels.items():
        if id_ in forums:
            labelled.setdefault(id_, {**row, "text": forums[id_].text})
    written = read_set(data, "triage_written", split)
    written += [row for row in read_own("written/*") if row["split"] == split]
    return {
        "labelled": [
            from_triage(row | cues.get(id_, {}), posts.get(id_, {}).get("topic"))
            for id_, row in labelled.items()
        ],
        "assessed": [
            from_assessed(row, labels.get(row["id"], {}) | cues.get(row["id"], {}))
            for row in fold("risk_posts")
        ],
        "written_en": [from_triage(row) for row in written if row["language"] == "en"],
        "written_es": [from_triage(row) for row in written if row["language"] == "es"],
        "translated": [from_triage(row) for row in read_set(data, "translated_es", split, optional=True)],
        "tweets": [from_tweet(row, labels.get(row["id"], {})) for row in fold("risk_spanish")],
        "comments": [
            from_comment(r) for r in read_set(data, "emotions", split) if _DARK.isdisjoint(r["emotions"])
        ],
        "forums": [example for id_, example in forums.items() if id_ not in labelled],
    }
