"""Linear models over a post's tokens. They err differently from the network, and cost next to nothing.

A lexicon has a row for each token, with its rarity and then its weight for each class, and a last row of
intercepts.
"""

import numpy as np

from classifiers.posts.windows import Ints, Rows

FORUMS = "lexicon.forums"
"""Blended with the topic head."""

FLAGGED = "lexicon.flagged"
"""Can raise the odds of "at least low". It never lowers them, since a long post would dilute its words."""

NAMES = (FORUMS, FLAGGED)


def features(ids: Ints, rarity: Rows) -> tuple[Ints, Rows]:
    """The distinct tokens, and their TF-IDF values at unit length."""
    distinct, counts = np.unique(ids, return_counts=True)
    values = (1 + np.log(counts, dtype=np.float32)) * rarity[distinct]
    return distinct, values / max(float(np.linalg.norm(values)), 1e-6)


def logits(ids: Ints, lexicon: Rows) -> Rows:
    distinct, values = features(ids, lexicon[:, 0])
    return values @ lexicon[distinct, 1:] + lexicon[-1, 1:]
