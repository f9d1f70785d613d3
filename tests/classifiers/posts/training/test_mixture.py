from collections import Counter
from itertools import islice
from random import Random

import pytest

from classifiers.datasets import DataError
from classifiers.posts.training.examples import Example, at_least
from classifiers.posts.training.mixture import mixture

EMPTY = {"labelled": [], "assessed": [], "forums": []}


def test_shares_count_text_and_an_empty_source_gives_up_its_own():
    sources = EMPTY | {"short": [Example("a")], "long": [Example("b b b")]}
    posts = mixture(sources, {"short": 0.25, "long": 0.25, "excerpts": 0.5}, Random(0))
    assert Counter(post.text for post in islice(posts, 60)) == {"a": 50, "b b b": 10}


def test_a_labelled_post_goes_to_the_teacher_with_its_forum_and_no_other_label():
    post = Example("I give up", at_least("severe"), stressors=(), forum="depression")
    taught = next(mixture(EMPTY | {"labelled": [post]}, {"taught_labelled": 1}, Random(0)))
    assert taught == Example("I give up", forum="depression", taught=True)


def test_training_on_nothing_is_refused():
    with pytest.raises(DataError, match="no posts"):
        next(mixture(EMPTY, {"labelled": 0.5, "forums": 0.5}, Random(0)))
