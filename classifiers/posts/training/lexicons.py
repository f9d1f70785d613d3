"""Fits a bundle's lexicons on train data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from safetensors.numpy import load, save
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from classifiers.posts import channels, lexicon
from classifiers.posts.bundle import Bundle
from classifiers.posts.training.mixture import Sources
from classifiers.posts.windows import Splitter

_BOLDER = 1.5
"""Chosen on dev. The network's own log-odds are bolder than a linear model's."""


def with_forum_lexicon(bundle: Bundle, sources: Sources) -> Bundle:
    examples = [example for example in (*sources["forums"], *sources["labelled"]) if example.forum]
    labels = [channels.FORUMS.index(example.forum) for example in examples]
    table = _fit(bundle, lexicon.FORUMS, [example.text for example in examples], labels, rarest=5)
    return _with(bundle, lexicon.FORUMS, table)


def with_flagged_lexicons(bundle: Bundle, sources: Sources) -> Bundle:
    tweets = sources["tweets"]
    flagged = [round(tweet.at_least[0] or 0) for tweet in tweets]
    for name in (lexicon.FLAGGED, lexicon.FLAGGED_PAIRS):
        table = _fit(bundle, name, [tweet.text for tweet in tweets], flagged, rarest=1)
        table[:, 1] *= _BOLDER
        bundle = _with(bundle, name, table)
    return bundle


def _fit(bundle: Bundle, name: str, texts: Sequence[str], labels: Sequence[int], rarest: int) -> np.ndarray:
    splitter = Splitter(bundle.encoder.file("tokenizer.json"))
    posts = [lexicon.terms(name, splitter.split([text])[0].ids) for text in texts]
    table = np.zeros(lexicon.shape(name, len(bundle.encoder.weights()["words.weight"])), np.float16)
    size = len(table) - 1
    seen = np.bincount(np.concatenate([np.unique(ids) for ids in posts]), minlength=size)
    rarity = ((np.log(len(posts) / (1 + seen)) + 1) * (seen >= rarest)).astype(np.float32)
    terms, values = zip(*(lexicon.features(ids, rarity) for ids in posts), strict=True)
    starts = np.cumsum([0, *map(len, terms)])
    matrix = csr_array((np.concatenate(values), np.concatenate(terms), starts), (len(posts), size))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=300).fit(matrix, labels)
    table[:-1, 0] = rarity
    columns = 1 + model.classes_ if name == lexicon.FORUMS else [1]
    table[:, columns] = np.vstack([model.coef_.T, model.intercept_])
    return table


def _with(bundle: Bundle, name: str, table: np.ndarray) -> Bundle:
    return replace(bundle, changes=save(load(bundle.changes) | {name: table}))
