"""Turns the network's rows for one post into a reading of it. Nothing here is calibrated yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from classifiers.contract import STRESSOR_CATEGORIES
from classifiers.posts import channels, lexicon
from classifiers.posts.windows import Rows, Tokens

_FAINTEST_STRESSOR = 0.2
_REPEAT, _CALM = 0.4, 0.7
"""The most strength that a stressor loses to a stronger one of its category, and to a calm post."""
_EXTRA = np.arange(channels.MAX_SPAN)


@dataclass(frozen=True, slots=True)
class Stressor:
    start: int
    end: int
    category: str
    strength: float


@dataclass(frozen=True, slots=True)
class Reading:
    """Log-odds and logits, with spans in code points."""

    at_least: Rows
    about: Rows
    other: float
    distress: float
    forums: Rows
    """One row from the network, and one from the lexicon."""
    evidence: tuple[int, int] | None
    stressors: list[Stressor]
    """Every candidate, strongest first."""


def sigmoid(logits: np.ndarray | float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(np.divide(logits, 2))


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis, keepdims=True))
    return raised / raised.sum(axis, keepdims=True)


def level_odds(rows: Rows) -> Rows:
    """A window's log-odds of at least low, at least moderate, and severe."""
    level = softmax(rows[:, channels.ATTENTION.start]) @ rows[:, channels.LEVEL]
    return np.logaddexp.accumulate(level[::-1])[-2::-1] - np.logaddexp.accumulate(level)[:-1]


def decode(
    tokens: Tokens, windows: Sequence[Rows], odds: Sequence[Rows], lexicons: Mapping[str, Rows]
) -> Reading:
    """Risk is that of the most worrying window, so harmless text cannot dilute it. Topics are averaged."""
    pooled = np.stack([softmax(rows[:, channels.ATTENTION], 0).T @ rows for rows in windows])
    _, about, other, distress, forums = (pooled[:, i, part] for i, part in enumerate(channels.POOLED))
    at_least = np.stack(odds)
    telling = (sigmoid(at_least).sum(1) + sigmoid(other[:, 0]) - softmax(about)[:, -1]).argmax()
    shares = np.array([np.logaddexp.reduce(rows[:, channels.ATTENTION.stop - 1]) for rows in windows])
    from_words = {name: lexicon.logits(name, tokens.ids, table) for name, table in lexicons.items()}
    flagged = from_words.get(lexicon.FLAGGED, 0) + from_words.get(lexicon.FLAGGED_PAIRS, 0)
    at_least[:, 0] += np.maximum(flagged, 0)
    return Reading(
        at_least=at_least.max(0),
        about=about[telling],
        other=float(other.max()),
        distress=float(distress.max()),
        forums=np.stack([softmax(shares) @ forums, from_words.get(lexicon.FORUMS, np.zeros_like(forums[0]))]),
        evidence=_evidence(tokens, tokens.windows[telling][0], windows[telling][1:-1]),
        stressors=weighed(_stressors(tokens, _stitch(tokens, windows)), float(distress.max())),
    )


def _stitch(tokens: Tokens, windows: Sequence[Rows]) -> Rows:
    """One row for each token. Where two windows overlap, each gives the half nearer its middle."""
    seams = [0, *((end + start) // 2 for (_, end), (start, _) in pairwise(tokens.windows)), len(tokens.ids)]
    parts = zip(windows, tokens.windows, pairwise(seams), strict=True)
    return np.concatenate(
        [rows[1 + low - start : 1 + high - start] for rows, (start, _), (low, high) in parts]
    )


def evidence_tokens(tokens: Tokens, offset: int, rows: Rows) -> tuple[int, int]:
    """The first and the last, in the window that starts at `offset`. `rows` leaves out its end marks."""
    cuts_word = np.where(tokens.breaks[offset : offset + len(rows) + 1], 0, -1e4)
    opens, closes = rows[:, channels.EVIDENCE].T
    closes = np.concatenate([closes + cuts_word[1:], np.full(channels.MAX_EVIDENCE - 1, -np.inf)])
    scores = (opens + cuts_word[:-1])[:, None] + sliding_window_view(closes, channels.MAX_EVIDENCE)
    first, extra = divmod(int(scores.argmax()), channels.MAX_EVIDENCE)
    return offset + first, offset + first + extra


def _evidence(tokens: Tokens, offset: int, rows: Rows) -> tuple[int, int] | None:
    if not len(rows):
        return None
    first, last = evidence_tokens(tokens, offset, rows)
    start, end = int(tokens.starts[first]), int(tokens.ends[last])
    return (start, end) if start < end else None


def _stressors(tokens: Tokens, rows: Rows) -> list[Stressor]:
    """The likeliest spans of whole words that do not overlap.

    Each token has a chance of being in a stressor, and shares it out among the spans that cover it. The
    tables here have a row for each first token and a column for each length.
    """
    inside = sigmoid(rows[:, channels.INSIDE.start].astype(float))
    if not (inside >= _FAINTEST_STRESSOR).any():
        return []
    firsts = np.arange(len(rows))[:, None]
    lasts = np.minimum(firsts + _EXTRA, len(rows) - 1)
    whole = (firsts + _EXTRA < len(rows)) & tokens.breaks[firsts] & tokens.breaks[lasts + 1]
    scores = rows[:, channels.OPENS] + rows[lasts, channels.CLOSES.start + _EXTRA]
    claims = np.exp(scores.astype(float)) * whole
    on_token = np.bincount(lasts.ravel(), claims[:, ::-1].cumsum(1)[:, ::-1].ravel())
    exactly = claims * (inside / np.maximum(on_token, 1e-100))[lasts].cumsum(1) / (_EXTRA + 1)
    roughly = inside[lasts].cumsum(1) / (_EXTRA + 1)
    strengths = roughly**0.8 * exactly**0.2

    candidates = np.argwhere(strengths >= _FAINTEST_STRESSOR)
    order = np.argsort(-(exactly * roughly)[tuple(candidates.T)], kind="stable")
    taken = bytearray(len(rows))
    found = []
    for first, extra in candidates[order].tolist():
        span = slice(first, first + extra + 1)
        if not any(taken[span]):
            taken[span] = [1] * (extra + 1)
            category = STRESSOR_CATEGORIES[rows[span, channels.CATEGORY].sum(0).argmax()]
            start, end = int(tokens.starts[first]), int(tokens.ends[first + extra])
            found.append(Stressor(start, end, category, float(strengths[first, extra])))
    return found


def weighed(stressors: Sequence[Stressor], distress: float) -> list[Stressor]:
    """By the whole post, strongest first. A trouble named twice is one stressor, and it takes distress."""
    distressed = 1 - _CALM * float(sigmoid(-distress))
    strongest: dict[str, float] = {}
    found = []
    for stressor in sorted(stressors, key=lambda stressor: -stressor.strength):
        fresh = 1 - _REPEAT * strongest.get(stressor.category, 0)
        strongest.setdefault(stressor.category, stressor.strength)
        found.append(replace(stressor, strength=stressor.strength * fresh * distressed))
    return sorted(found, key=lambda stressor: -stressor.strength)
