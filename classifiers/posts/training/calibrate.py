"""Chooses a trained bundle's calibration and thresholds on dev data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from safetensors.numpy import load, save
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.utils.class_weight import compute_sample_weight

from classifiers.contract import TOPICS
from classifiers.metrics import ratio, span_tallies
from classifiers.posts.bundle import Bundle, Calibration
from classifiers.posts.channels import FORUM, FORUMS
from classifiers.posts.decode import Reading
from classifiers.posts.reader import Reader
from classifiers.posts.results import chances_of_at_least, chosen_stressors, ranks
from classifiers.posts.training.examples import Example
from classifiers.posts.training.mixture import Sources

Read = Sequence[tuple[Example, Reading]]

_FORUM_SAMPLE = 150
"""Posts from each forum."""

_MISSED_SEVERE = 10
"""What it costs not to call a severe post urgent, where a false alarm or a missed moderate post costs 1."""
_ORDINARY_ALARMS = 0.018
_LOW_FROM, _SEVERE_FROM = 0.6, 2.3
"""Expected ranks, chosen for kappa on dev."""


def calibrate(bundle: Bundle, dev: Sources, risk_sources: Sequence[str]) -> Bundle:
    """`risk_sources` names the dev sources that levels are calibrated on."""
    reader = Reader(bundle)
    readings: dict[str, Reading] = {}

    def read(examples: Sequence[Example]) -> Read:
        new = [example.text for example in examples if example.text not in readings]
        readings.update(zip(new, reader.read(new), strict=True))
        return [(example, readings[example.text]) for example in examples]

    risk = read([example for name in risk_sources for example in dev[name]])
    posts = (*dev["labelled"], *dev["forums"])
    by_forum = [[example for example in posts if example.forum == forum] for forum in FORUMS]
    forums = [e for some in by_forum for e in Random(0).sample(some, min(len(some), _FORUM_SAMPLE))]
    network, words, *leanings = _topic_blend(read(forums))
    slope, *shifts = fit_lines([(r.at_least, e.at_least) for e, r in risk])
    calibration = Calibration(
        slope=slope,
        shifts=tuple(shifts),
        other=fit_lines([([r.other], [e.other]) for e, r in risk]),
        distress=fit_lines([([r.distress], [e.distress]) for e, r in risk]),
        stressor_threshold=_stressor_threshold(risk),
        topic_blend=(network, words),
    )
    # The ordinary forums are all in English.
    ordinary = read(
        [example for example in dev["forums"] if example.forum == "none" and bundle.language == "en"]
    )
    thresholds = (_LOW_FROM, _urgent_threshold(risk, ordinary, calibration), _SEVERE_FROM)
    changes = {name: change.copy() for name, change in load(bundle.changes).items()}
    changes["head_out.bias"][FORUM] += np.divide(leanings, network)
    return replace(bundle, changes=save(changes), calibration=replace(calibration, thresholds=thresholds))


def _urgent_threshold(risk: Read, ordinary: Read, calibration: Calibration) -> float:
    """The one at which mistakes cost least, among those that leave ordinary forums in peace."""

    def called_urgent(read: Read, threshold: float) -> np.ndarray:
        chances = chances_of_at_least(np.reshape([r.at_least for _, r in read], (-1, 3)), calibration)
        return ranks(chances, (_LOW_FROM, threshold, _SEVERE_FROM)) >= 2

    _, urgent, severe = np.array([example.at_least for example, _ in risk], float).T
    missing = np.where(severe == 1, _MISSED_SEVERE, urgent == 1)
    costs = {
        threshold: np.where(called_urgent(risk, threshold), urgent == 0, missing).sum()
        for threshold in (step / 20 for step in range(30, 21, -1))
        if called_urgent(ordinary, threshold).sum() <= _ORDINARY_ALARMS * len(ordinary)
    }
    return min(costs, key=costs.__getitem__, default=1.5)


def _minimise(loss: Callable[[np.ndarray], float], start: Sequence[float]) -> tuple[float, ...]:
    """Drawn gently towards `start`, so that a small dev set cannot give wild values."""
    found = minimize(lambda x: loss(x) + ((x - start) ** 2).sum(), start).x
    return tuple(found.round(3).tolist())


def fit_lines(
    pairs: Sequence[tuple[Sequence[float] | np.ndarray, Sequence[float | None]]],
) -> tuple[float, ...]:
    """Platt scaling: one slope, then a shift for each question."""
    logits, truth = (np.array(column, float) for column in zip(*pairs, strict=True))

    def loss(line: np.ndarray) -> float:
        scaled = logits * line[0] + line[1:]
        return np.nansum(np.logaddexp(0, scaled) - truth * scaled)

    return _minimise(loss, [1.0] + [0.0] * logits.shape[1])


def _stressor_threshold(read: Read) -> float:
    def f1(threshold: float) -> float:
        posts = [
            (
                e.stressors,
                [(s.start, s.end, s.category) for s in chosen_stressors(r.stressors, e.text, threshold)],
            )
            for e, r in read
            if e.stressors is not None
        ]
        return float(sum(ratio(span_tallies(posts, exact).sum(0)) for exact in (True, False)))

    # No higher, or short invented posts, whose stressors are plain, would set it too high for real ones.
    return max((0.2, 0.25, 0.3, 0.35, 0.4), key=f1)


def _topic_blend(read: Read) -> tuple[float, ...]:
    """The weights of the network and the lexicon, then a shift for each forum.

    The shifts make every topic, and "no topic", as likely as another beforehand. How many posts were
    collected from one says nothing about a team's own forum.
    """
    logits = np.array([reading.forums for _, reading in read], float)
    truth = np.array([FORUMS.index(example.forum) for example, _ in read])
    weights = compute_sample_weight("balanced", np.minimum(truth, len(TOPICS)))

    def loss(blend: np.ndarray) -> float:
        return -weights @ log_softmax(blend[:2] @ logits + blend[2:], 1)[range(len(read)), truth]

    return _minimise(loss, [1.0] + [0.0] * (1 + len(FORUMS)))
