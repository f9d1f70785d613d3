"""Statistics with bootstrap intervals.

Each works on tallies, one row for each item, that add up. So a thousand resamples are one matrix product.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000
BINS = 10

Statistic = Callable[[np.ndarray], np.ndarray]
Extent = tuple[int, int, str | None]
"""The start, end and category of a span."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value, its 95% interval, and the number of items behind it."""

    value: float
    low: float
    high: float
    count: int


def estimate(statistic: Statistic, tallies: np.ndarray, seed: int = 0) -> Estimate:
    if not (count := len(tallies)):
        return Estimate(np.nan, np.nan, np.nan, 0)
    low, high = np.percentile(statistic(np.tensordot(_draws(count, seed), tallies, 1)), [2.5, 97.5])
    return Estimate(float(statistic(tallies.sum(0))), float(low), float(high), count)


def _draws(count: int, seed: int) -> np.ndarray:
    """How often each resample takes each item."""
    return np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)


def ratio(totals: np.ndarray) -> np.ndarray:
    """Of the first column to the second."""
    return totals[..., 0] / np.maximum(totals[..., 1], 1e-12)


def share_tallies(hits: ArrayLike) -> np.ndarray:
    """For `ratio`."""
    hits = np.asarray(hits, float)
    return np.stack([hits, np.ones_like(hits)], 1)


def confusion_tallies(truth: ArrayLike, predicted: ArrayLike, classes: int) -> np.ndarray:
    one_hot = np.eye(classes)
    return one_hot[np.asarray(truth, int)][:, :, None] * one_hot[np.asarray(predicted, int)][:, None, :]


def quadratic_kappa(confusion: np.ndarray) -> np.ndarray:
    ranks = np.arange(confusion.shape[-1])
    cost = (ranks[:, None] - ranks) ** 2
    total = confusion.sum((-2, -1), keepdims=True)
    chance = confusion.sum(-1, keepdims=True) * confusion.sum(-2, keepdims=True) / total
    return 1 - (cost * confusion).sum((-2, -1)) / np.maximum((cost * chance).sum((-2, -1)), 1e-12)


def class_f1(confusion: np.ndarray) -> np.ndarray:
    return 2 * confusion.diagonal(0, -2, -1) / np.maximum(confusion.sum(-1) + confusion.sum(-2), 1e-12)


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    return class_f1(confusion).mean(-1)


def positive_f1(confusion: np.ndarray) -> np.ndarray:
    return class_f1(confusion)[..., 1]


def positive_f2(confusion: np.ndarray) -> np.ndarray:
    """Recall counts twice as much as precision."""
    return (
        5
        * confusion[..., 1, 1]
        / np.maximum(4 * confusion[..., 1, :].sum(-1) + confusion[..., 1].sum(-1), 1e-12)
    )


def precision(confusion: np.ndarray) -> np.ndarray:
    return confusion[..., 1, 1] / np.maximum(confusion[..., 1].sum(-1), 1e-12)


def true_positive_rate(confusion: np.ndarray) -> np.ndarray:
    return confusion[..., 1, 1] / np.maximum(confusion[..., 1, :].sum(-1), 1e-12)


def false_positive_rate(confusion: np.ndarray) -> np.ndarray:
    return confusion[..., 0, 1] / np.maximum(confusion[..., 0, :].sum(-1), 1e-12)


def area_under_curve(truth: ArrayLike, scores: ArrayLike, seed: int = 0) -> Estimate:
    """The chance that a positive outscores a negative. Ranks are no tallies, so it is resampled apart."""
    truth = np.asarray(truth, bool)
    places = np.unique(scores, return_inverse=True)[1]

    def area(weights: np.ndarray) -> float:
        positives, negatives = (np.bincount(places, weights * side) for side in (truth, ~truth))
        pairs = positives.sum() * negatives.sum()
        return float(positives @ (negatives.cumsum() - negatives / 2) / pairs) if pairs else 0.5

    low, high = np.percentile([area(weights) for weights in _draws(len(truth), seed)], [2.5, 97.5])
    return Estimate(area(np.ones(len(truth))), float(low), float(high), len(truth))


def reliability_tallies(truth: ArrayLike, probabilities: ArrayLike) -> np.ndarray:
    """For each of ten equal bins of probability: the positives, the sum of probabilities, and the items."""
    probabilities = np.asarray(probabilities, float)
    bins = np.eye(BINS)[np.minimum((probabilities * BINS).astype(int), BINS - 1)]
    columns = np.stack([np.asarray(truth, float), probabilities, np.ones_like(probabilities)], 1)
    return bins[:, :, None] * columns[:, None, :]


def calibration_error(totals: np.ndarray) -> np.ndarray:
    return np.abs(totals[..., 0] - totals[..., 1]).sum(-1) / totals[..., 2].sum(-1)


def span_tallies(posts: Iterable[tuple[Sequence[Extent], Sequence[Extent]]], exact: bool) -> np.ndarray:
    """For `ratio`, which then gives F1. A true span is matched once at most, and by one of its category."""
    tallies = []
    for truth, predicted in posts:
        free = list(truth)
        for start, end, category in predicted:
            for other in free:
                meets = (start, end) == other[:2] if exact else start < other[1] and other[0] < end
                if meets and category == other[2]:
                    free.remove(other)
                    break
        tallies.append((2 * (len(truth) - len(free)), len(truth) + len(predicted)))
    return np.array(tallies, float)


def without_categories(spans: Iterable[Extent]) -> list[Extent]:
    return [(start, end, None) for start, end, _ in spans]
