"""Fits a bundle's lexicon on train data."""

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


def with_forum_lexicon(bundle: Bundle, sources: Sources) -> Bundle:
    examples = [example for example in (*sources["forums"], *sources["labelled"]) if example.forum]
    labels = [channels.FORUMS.index(example.forum) for example in examples]
    table = _fit(bundle, [example.text for example in examples], labels, len(channels.FORUMS), rarest=5)
    return _with(bundle, lexicon.FORUMS, table)


def with_flagged_lexicon(bundle: Bundle, sources: Sources) -> Bundle:
    tweets = sources["tweets"]
    flagged = [round(tweet.at_least[0] or 0) for tweet in tweets]
    table = _fit(bundle, [tweet.text for tweet in tweets], flagged, 1, rarest=1)
    table[:, 1] *= 2  # Chosen on dev. The network's own log-odds are bolder than a linear model's.
    return _with(bundle, lexicon.FLAGGED, table)


def _fit(
    bundle: Bundle, texts: Sequence[str], labels: Sequence[int], columns: int, rarest: int
) -> np.ndarray:
    splitter = Splitter(bundle.encoder.file("tokenizer.json"))
    posts = [splitter.split([text])[0].ids for text in texts]
    size = len(bundle.encoder.weights()["words.weight"])
    seen = np.bincount(np.concatenate([np.unique(ids) for ids in posts]), minlength=size)
    rarity = ((np.log(len(posts) / (1 + seen)) + 1) * (seen >= rarest)).astype(np.float32)
    tokens, values = zip(*(lexicon.features(ids, rarity) for ids in posts), strict=True)
    starts = np.cumsum([0, *map(len, tokens)])
    matrix = csr_array((np.concatenate(values), np.concatenate(tokens), starts), (len(posts), size))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=300).fit(matrix, labels)
    table = np.zeros((size + 1, 1 + columns), np.float16)
    table[:-1, 0] = rarity
    table[:, 1 + model.classes_ if columns > 1 else [1]] = np.vstack([model.coef_.T, model.intercept_])
    return table


def _with(bundle: Bundle, name: str, table: np.ndarray) -> Bundle:
    return replace(bundle, changes=save(load(bundle.changes) | {name: table}))
