from collections import Counter
from itertools import islice
from random import Random

import pytest

from classifiers.datasets import DataError
from classifiers.posts.training.examples import Example
from classifiers.posts.training.mixture import mixture

EMPTY = {"labelled": [], "assessed": [], "forums": []}


def test_shares_count_text_and_an_empty_source_gives_up_its_own():
    sources = EMPTY | {"short": [Example("a")], "long": [Example("b b b")]}
    posts = mixture(sources, {"short": 0.25, "long": 0.25, "excerpts": 0.5}, Random(0))
    assert Counter(post.text for post in islice(posts, 60)) == {"a": 50, "b b b": 10}


def test_training_on_nothing_is_refused():
    with pytest.raises(DataError, match="no posts"):
        next(mixture(EMPTY, {"labelled": 0.5, "forums": 0.5}, Random(0)))
