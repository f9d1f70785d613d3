"""Linear models over a post's tokens. They err differently from the network, and cost next to nothing.

A lexicon has a row for each term, with its rarity and then its weight for each class, and a last row of
intercepts. A term is a token, or the hash of two neighbouring ones.
"""

import numpy as np

from classifiers.posts import channels
from classifiers.posts.windows import Ints, Rows

FORUMS = "lexicon.forums"
"""Blended with the topic head."""

FLAGGED, FLAGGED_PAIRS = "lexicon.flagged", "lexicon.flagged_pairs"
"""Their sum can raise the odds of "at least low". It never lowers them, which would lose passive wishes."""

NAMES = (FORUMS, FLAGGED, FLAGGED_PAIRS)

_PAIR_HASHES = 524_287


def shape(name: str, vocabulary: int) -> tuple[int, int]:
    rows = _PAIR_HASHES if name == FLAGGED_PAIRS else vocabulary
    return rows + 1, 1 + (len(channels.FORUMS) if name == FORUMS else 1)


def terms(name: str, ids: Ints) -> Ints:
    """The first token and the last each make a pair with the edge of the post."""
    if name != FLAGGED_PAIRS:
        return ids
    edged = np.pad(ids + 1, 1)
    return (edged[:-1] * 1_000_003 + edged[1:]) % _PAIR_HASHES


def features(ids: Ints, rarity: Rows) -> tuple[Ints, Rows]:
    """The distinct terms, and their TF-IDF values at unit length."""
    distinct, counts = np.unique(ids, return_counts=True)
    values = (1 + np.log(counts, dtype=np.float32)) * rarity[distinct]
    return distinct, values / max(float(np.linalg.norm(values)), 1e-6)


def logits(name: str, ids: Ints, lexicon: Rows) -> Rows:
    distinct, values = features(terms(name, ids), lexicon[:, 0])
    return values @ lexicon[distinct, 1:] + lexicon[-1, 1:]
