"""What a method can be asked to do: how a row of data gives an item and its label, and how it is measured.

| task      | item      | label                | prediction                     |
| --------- | --------- | -------------------- | ------------------------------ |
| MEMBERS   | `History` | `MemberLabel`        | `Signal`                       |
| RELEVANCE | `Post`    | bool                 | probability                    |
| SPANS     | `Post`    | `Extent`s of `text`  | `Extent`s of `text`            |
| TOPICS    | `Post`    | a class              | a probability for each class   |
| FEELINGS  | `Post`    | a bool for each      | a probability for each         |
| IMAGES    | `Path`    | bool                 | probability                    |

A probability counts as "yes" from a half.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from classifiers import jsonlines, metrics
from classifiers.contract import EMOTIONS, History, Level, Post, Signal
from classifiers.datasets import DataError, Row
from classifiers.metrics import Estimate, Extent

Figures = dict[str, Estimate]

TARGETS = ("flagged", "urgent")
"""The fields of a `Signal`, which a `MemberLabel` has too."""

GRADES = ("supportive", "indicator", "ideation", "behavior", "attempt")

_MEMBER_LABELS = {
    **{grade: (rank >= 1, rank >= 2) for rank, grade in enumerate(GRADES)},
    **{level.value: (level.rank >= 1, level.urgent) for level in Level},
    **{letter: (rank >= 1, rank >= 2) for rank, letter in enumerate("abcd")},  # As in the UMD set.
    "control": (False, False),
}

_EMOTION_GROUPS = {
    "sadness": {"grief", "disappointment"},
    "fear": {"nervousness"},
    "anger": {"annoyance", "disgust"},
    "guilt": {"remorse", "embarrassment"},
    "joy": {"amusement", "excitement", "pride"},
    "warmth": {"love", "caring", "gratitude"},
    "hope": {"optimism", "relief"},
}
"""What else each of EMOTIONS takes in, of the 27 in GoEmotions."""


@dataclass(frozen=True, slots=True)
class MemberLabel:
    flagged: bool
    urgent: bool
    grade: str = ""
    """The row's own `label`, such as "attempt", or "control" for a member of an ordinary forum."""


@dataclass(frozen=True, slots=True)
class Example:
    item: Any
    label: Any
    split: str | None = None
    fold: int | None = None


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    default_set: str
    read: Callable[[Row], tuple[Any, Any]]
    """A row's item and label."""
    measure: Callable[[Sequence[Any], Sequence[Any]], Figures]
    """Of the labels and the predictions."""
    check: Callable[[Sequence[Any]], None]
    """Refuses labels from which nothing can be learnt."""


def _required_flag(row: Row, name: str, instead: str = "") -> bool:
    if (value := jsonlines.flag(row, name)) is None:
        raise DataError(f'"{name}" is missing{instead and f", and so is {instead}"}')
    return value


def _post(row: Row) -> Post:
    return Post(str(row.get("id", "")), *jsonlines.wording(row))


def _choice(row: Row, name: str, choices: Collection[str]) -> str:
    if (value := str(row[name]).strip().lower()) not in choices:
        raise DataError(f'"{name}" must be one of {", ".join(choices)}')
    return value


def _member(row: Row) -> tuple[History, MemberLabel]:
    history = jsonlines.history(row)
    if "label" in row and "flagged" not in row:
        grade = _choice(row, "label", _MEMBER_LABELS)
        return history, MemberLabel(*_MEMBER_LABELS[grade], grade)
    if "depressed" in row:  # `timelines` has one label for both.
        depressed = _required_flag(row, "depressed")
        return history, MemberLabel(depressed, depressed)
    flagged, urgent = (_required_flag(row, name, '"label"') for name in TARGETS)
    if urgent and not flagged:
        raise DataError('a member who is "urgent" is also "flagged"')
    return history, MemberLabel(flagged, urgent, str(row.get("label") or "").strip().lower())


def _relevance(row: Row) -> tuple[Post, bool]:
    if "level" in row and "relevant" not in row:
        return _post(row), _choice(row, "level", list(Level)) != Level.NONE
    return _post(row), _required_flag(row, "suicidal" if "suicidal" in row else "relevant", '"level"')


def _spans(row: Row) -> tuple[Post, tuple[Extent, ...]]:
    post, spans = _post(row), row.get("stressors", row.get("spans"))
    if not isinstance(spans, list):
        raise DataError('"stressors" must be a list such as [[4, 19, "work"]]')
    for span in spans:
        match span:
            case [int(start), int(end)] | [int(start), int(end), str() | None]:
                if not 0 <= start < end <= len(post.text):
                    raise DataError(
                        f"the span {span} is not within the {len(post.text)} characters of the text"
                    )
            case _:
                raise DataError('each of "stressors" must be [start, end] or [start, end, category]')
    return post, tuple((span[0], span[1], span[2] if len(span) > 2 else None) for span in spans)


def _topic(row: Row) -> tuple[Post, str]:
    if not isinstance(row.get("topic"), str) or not row["topic"].strip():
        raise DataError('"topic" must be the name of a class')
    return _post(row), row["topic"].strip().lower()


def _feelings(row: Row) -> tuple[Post, tuple[bool, ...]]:
    if not isinstance(row.get("emotions"), list):
        raise DataError('"emotions" must be a list such as ["joy"]')
    named = {str(name).lower() for name in row["emotions"]}
    return _post(row), tuple(bool(named & {emotion, *_EMOTION_GROUPS[emotion]}) for emotion in EMOTIONS)


def image_path(row: Row) -> Path:
    if not isinstance(row.get("image"), str):
        raise DataError('"image" must be the path of a file')
    return Path(row["image"])


def _image(row: Row) -> tuple[Path, bool]:
    return image_path(row), _required_flag(row, "relevant")


def binary_figures(truth: Sequence[bool], probabilities: Sequence[float]) -> Figures:
    tallies = metrics.confusion_tallies(truth, np.asarray(probabilities) >= 0.5, 2)
    statistics = {
        "macro F1": metrics.macro_f1,
        "F1": metrics.positive_f1,
        "F2": metrics.positive_f2,
        "TPR": metrics.true_positive_rate,
        "FPR": metrics.false_positive_rate,
    }
    figures = {name: metrics.estimate(statistic, tallies) for name, statistic in statistics.items()}
    return figures | {"AUC": metrics.area_under_curve(truth, probabilities)}


def _member_figures(labels: Sequence[MemberLabel], signals: Sequence[Signal]) -> Figures:
    return {
        f"{target} {name}": figure
        for target in reversed(TARGETS)
        for name, figure in binary_figures(
            [getattr(label, target) for label in labels], [getattr(signal, target) for signal in signals]
        ).items()
    }


def _span_figures(truth: Sequence[Sequence[Extent]], predicted: Sequence[Sequence[Extent]]) -> Figures:
    bare = list(zip(*(map(metrics.without_categories, spans) for spans in (truth, predicted)), strict=True))
    sizes = np.array([(len(wanted), len(given)) for wanted, given in bare])
    figures = {}
    for name, exact in (("exact", True), ("inexact", False)):
        tallies = metrics.span_tallies(bare, exact)
        figures[f"{name} F1"] = metrics.estimate(metrics.ratio, tallies)
        for measure, size in (("precision", sizes[:, 1]), ("recall", sizes[:, 0])):
            figures[f"{name} {measure}"] = metrics.estimate(
                metrics.ratio, np.stack([tallies[:, 0] / 2, size], 1)
            )
    return figures


def _topic_figures(truth: Sequence[str], predicted: Sequence[Mapping[str, float]]) -> Figures:
    """A model chooses among the classes that the set has."""
    classes = sorted(set(truth))
    wanted = np.array([classes.index(name) for name in truth])
    given = np.array([[chances.get(name, 0) for name in classes] for chances in predicted]).argmax(1)
    return {
        "macro F1": metrics.estimate(
            metrics.macro_f1, metrics.confusion_tallies(wanted, given, len(classes))
        ),
        "accuracy": metrics.estimate(metrics.ratio, metrics.share_tallies(wanted == given)),
    }


def _feeling_figures(truth: Sequence[Sequence[bool]], predicted: Sequence[Sequence[float]]) -> Figures:
    return {
        f"{emotion} {name}": metrics.estimate(statistic, metrics.confusion_tallies(wanted, given >= 0.5, 2))
        for emotion, wanted, given in zip(EMOTIONS, np.transpose(truth), np.transpose(predicted), strict=True)
        for name, statistic in (("precision", metrics.precision), ("F1", metrics.positive_f1))
    }


def _every_feeling(labels: Sequence[Sequence[bool]]) -> None:
    for emotion, shown in zip(EMOTIONS, np.transpose(labels), strict=True):
        if shown.all() or not shown.any():
            raise DataError(f"Training takes posts that show {emotion}, and posts that do not.")


def _several_classes(labels: Sequence[Any]) -> None:
    if len(set(labels)) < 2:
        raise DataError(
            f"Every example to train on has the label {labels[0]}. It takes two classes to learn."
        )


def _both_kinds_of_member(labels: Sequence[MemberLabel]) -> None:
    for target in TARGETS:
        if len({getattr(label, target) for label in labels}) < 2:
            raise DataError(f"Training takes members who are {target}, and members who are not.")


def _some_spans(labels: Sequence[Sequence[Extent]]) -> None:
    if not any(labels):
        raise DataError("No post to train on has a span.")


MEMBERS = Task("members", "risk_members", _member, _member_figures, _both_kinds_of_member)
RELEVANCE = Task("relevance", "triage_model_labelled", _relevance, binary_figures, _several_classes)
SPANS = Task("spans", "triage_model_labelled", _spans, _span_figures, _some_spans)
TOPICS = Task("topics", "topics", _topic, _topic_figures, _several_classes)
FEELINGS = Task("emotions", "emotions", _feelings, _feeling_figures, _every_feeling)
IMAGES = Task("images", "images", _image, binary_figures, _several_classes)
