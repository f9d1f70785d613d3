"""What follows fine-tuning: fitting the topic lexicon on train data, and the calibration on dev data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from safetensors.numpy import load, save
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from classifiers.metrics import ratio, span_tallies
from classifiers.posts import lexicon
from classifiers.posts.bundle import Bundle, Calibration
from classifiers.posts.channels import FORUMS
from classifiers.posts.decode import Reading
from classifiers.posts.reader import Reader
from classifiers.posts.results import chosen_stressors
from classifiers.posts.training.examples import Example
from classifiers.posts.training.mixture import Sources
from classifiers.posts.windows import Splitter

Read = Sequence[tuple[Example, Reading]]

_RAREST = 5
_FORUM_SAMPLE = 700


def with_lexicon(bundle: Bundle, sources: Sources) -> Bundle:
    examples = [example for example in (*sources["forums"], *sources["labelled"]) if example.forum]
    splitter = Splitter(bundle.encoder.file("tokenizer.json"))
    posts = [splitter.split([example.text])[0].ids for example in examples]
    size = len(bundle.encoder.weights()["words.weight"])
    seen = np.bincount(np.concatenate([np.unique(ids) for ids in posts]), minlength=size)
    rarity = ((np.log(len(posts) / (1 + seen)) + 1) * (seen >= _RAREST)).astype(np.float32)
    columns, values = zip(*(lexicon.features(ids, rarity) for ids in posts), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    matrix = csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(posts), size))
    model = LogisticRegression(C=10, class_weight="balanced", fit_intercept=False, max_iter=300)
    model.fit(matrix, [FORUMS.index(example.forum) for example in examples])
    table = np.zeros((size, 1 + len(FORUMS)), np.float16)
    table[:, 0], table[:, 1 + model.classes_] = rarity, model.coef_.T
    return replace(bundle, changes=save(load(bundle.changes) | {lexicon.NAME: table}))


def calibrate(bundle: Bundle, dev: Sources, risk_sources: Sequence[str]) -> Bundle:
    """`risk_sources` names the dev sources that levels are calibrated on."""
    reader = Reader(bundle)

    def read(examples: Sequence[Example]) -> Read:
        return list(zip(examples, reader.read([example.text for example in examples]), strict=True))

    risk = read([example for name in risk_sources for example in dev[name]])
    forums = read(Random(0).sample(dev["forums"], min(len(dev["forums"]), _FORUM_SAMPLE)))
    slope, *shifts = _fit_lines([(r.at_least, e.at_least) for e, r in risk])
    calibration = Calibration(
        slope=slope,
        shifts=tuple(shifts),
        other=_fit_lines([([r.other], [e.other]) for e, r in risk]),
        distress=_fit_lines([([r.distress], [e.distress]) for e, r in risk]),
        stressor_threshold=_stressor_threshold(risk),
        topic_blend=_topic_blend([(e, r) for e, r in (*forums, *risk) if e.forum]),
    )
    return replace(bundle, calibration=calibration)


def _minimise(loss: Callable[[np.ndarray], float], start: Sequence[float]) -> tuple[float, ...]:
    """Drawn gently towards `start`, so that a small dev set cannot give wild values."""
    found = minimize(lambda x: loss(x) + ((x - start) ** 2).sum(), start).x
    return tuple(found.round(3).tolist())


def _fit_lines(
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

    return max((step / 20 for step in range(4, 15)), key=f1)


def _topic_blend(read: Read) -> tuple[float, ...]:
    logits = np.array([reading.forums for _, reading in read], float)
    truth = [FORUMS.index(example.forum) for example, _ in read]
    return _minimise(lambda blend: -log_softmax(blend @ logits, 1)[range(len(read)), truth].sum(), [1.0, 0.0])
