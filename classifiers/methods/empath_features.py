"""How much of a text falls in the categories of Empath (Fast, Chen and Bernstein 2016)."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from empath import Empath

from classifiers.posts.encoders import ModelError


def empath_shares(texts: Sequence[Sequence[str]], categories: Sequence[str]) -> np.ndarray:
    """For each text, given as lower-case words, the share of its words in each category."""
    return list_shares(texts, [_category(name) for name in categories])


def list_shares(texts: Sequence[Sequence[str]], lists: Sequence[frozenset[str]]) -> np.ndarray:
    """The same for any word lists."""
    shares = [
        [sum(map(terms.__contains__, words)) / max(len(words), 1) for terms in lists] for words in texts
    ]
    return np.array(shares, np.float32).reshape(len(texts), len(lists))


def _category(name: str) -> frozenset[str]:
    if name not in _lexicon():
        raise ModelError(f"Empath has no category called {name}.")
    return _lexicon()[name]


@cache
def _lexicon() -> dict[str, frozenset[str]]:
    """The package's own word lists. Its `analyze` would index them anew for each text."""
    return {name: frozenset(terms) for name, terms in Empath().cats.items()}
