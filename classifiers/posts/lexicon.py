"""A linear model of topics over a post's tokens, which the network's topic head is blended with.

The two make different mistakes, and this one costs next to nothing.
"""

import numpy as np

from classifiers.posts.windows import Ints, Rows

NAME = "lexicon"
"""Its name among a bundle's weights. A row for each token: its rarity, then its weight for each forum."""


def features(ids: Ints, rarity: Rows) -> tuple[Ints, Rows]:
    """The distinct tokens, and their TF-IDF values at unit length."""
    distinct, counts = np.unique(ids, return_counts=True)
    values = (1 + np.log(counts, dtype=np.float32)) * rarity[distinct]
    return distinct, values / max(float(np.linalg.norm(values)), 1e-6)


def forum_logits(ids: Ints, lexicon: Rows) -> Rows:
    distinct, values = features(ids, lexicon[:, 0])
    return values @ lexicon[distinct, 1:]
