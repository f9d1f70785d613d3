"""Calibrates a reading and puts it in the contract's terms."""

from collections.abc import Iterable

import numpy as np

from classifiers.contract import OTHER_AT_RISK, TOPICS, About, Level, Post, Result, Span
from classifiers.datasets import join_title
from classifiers.posts.bundle import Calibration
from classifiers.posts.decode import Reading, Stressor, sigmoid, softmax

MAX_STRESSORS = 6

_ROUNDING = 0.2
"""About three times the mean error of the 8-bit path, in log-odds."""

_LEVELS = tuple(Level)
_ABOUTS = tuple(About)
_WITH_EVIDENCE = (About.SELF, About.PAST, About.OTHER)
_WITHOUT_OWN_RISK = (About.OTHER, About.DENIED, About.TOPIC, About.FIGURE, About.NO)


def chances_of_at_least(log_odds: np.ndarray, calibration: Calibration) -> np.ndarray:
    chances = sigmoid(log_odds.astype(float) * calibration.slope + calibration.shifts)
    return np.minimum.accumulate(chances, -1)


def ranks(chances: np.ndarray, thresholds: Iterable[float]) -> np.ndarray:
    """By the expected rank, so that a post which is either harmless or severe is still read.

    Never below a level that the post more likely than not reaches.
    """
    return np.maximum(np.digitize(chances.sum(-1), tuple(thresholds)), (chances >= 0.5).sum(-1))


def is_close_call(reading: Reading, calibration: Calibration) -> bool:
    """Whether rounding to 8 bits could have decided if the post is urgent."""
    chances = chances_of_at_least(reading.at_least + np.array([[-_ROUNDING], [_ROUNDING]]), calibration)
    lower, upper = ranks(chances, calibration.thresholds)
    return bool(lower < Level.MODERATE.rank <= upper)


def chosen_stressors(candidates: Iterable[Stressor], text: str, threshold: float) -> list[Stressor]:
    """The strongest few, each phrase once."""
    by_phrase: dict[str, Stressor] = {}
    for stressor in candidates:
        if stressor.strength >= threshold and len(by_phrase) < MAX_STRESSORS:
            by_phrase.setdefault(text[stressor.start : stressor.end].lower(), stressor)
    return sorted(by_phrase.values(), key=lambda stressor: stressor.start)


def to_result(post: Post, reading: Reading, calibration: Calibration, model: str, language: str) -> Result:
    at_least = chances_of_at_least(reading.at_least, calibration)
    level = _LEVELS[ranks(at_least, calibration.thresholds)]
    other = _probability(reading.other, calibration.other)
    about = _about(reading, level)
    has_evidence = about in _WITH_EVIDENCE or other >= OTHER_AT_RISK
    text = join_title(post.title, post.text)
    stressors = chosen_stressors(reading.stressors, text, calibration.stressor_threshold)
    topics = softmax(np.dot(calibration.topic_blend, reading.forums))[: len(TOPICS)]
    low, moderate, severe = at_least.round(6).tolist()
    shares = (1 - low, low - moderate, moderate - severe, severe)
    return Result(
        id=post.id,
        model=model,
        language=language,
        level=level,
        probabilities={name.value: round(share, 6) for name, share in zip(_LEVELS, shares, strict=True)},
        urgency=moderate,
        about=about,
        other_at_risk=other,
        distress=_probability(reading.distress, calibration.distress),
        evidence=_spans(post, *reading.evidence) if has_evidence and reading.evidence else (),
        stressors=tuple(span for s in stressors for span in _spans(post, s.start, s.end, s.category)),
        # Rounded down, so that they never add up to more than 1.
        topics=dict(zip(TOPICS, (np.floor(topics * 1e6) / 1e6).tolist(), strict=True)),
    )


def _probability(logit: float, line: tuple[float, ...]) -> float:
    slope, shift = line
    return round(float(sigmoid(logit * slope + shift)), 6)


def _about(reading: Reading, level: Level) -> About:
    """The likeliest value that does not contradict the level."""
    fitting = _WITHOUT_OWN_RISK if level is Level.NONE else _WITH_EVIDENCE
    return max(fitting, key=lambda about: reading.about[_ABOUTS.index(about)])


def _spans(post: Post, start: int, end: int, category: str | None = None) -> tuple[Span, ...]:
    """From offsets in the joined text to offsets in each field that the passage touches."""
    shift = len(join_title(post.title, ""))
    parts = (
        Span("title", start, min(end, len(post.title)), category),
        Span("text", max(start - shift, 0), end - shift, category),
    )
    return tuple(part for part in parts if part.start < part.end)
