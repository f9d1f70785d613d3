from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load, save

from classifiers.posts import lexicon
from classifiers.posts.bundle import SHIPPED, Bundle
from classifiers.posts.reader import Reader
from classifiers.posts.soundness import open_sound
from classifiers.posts.training.examples import Example
from classifiers.posts.training.lexicons import with_flagged_lexicons

# The same words, so that only their order tells the two apart.
FLAGGED, HARMLESS = "gato muerde perro", "perro muerde gato"


@pytest.fixture(scope="module")
def bare():
    bundle = Bundle.load(SHIPPED / "en")
    changes = {name: change for name, change in load(bundle.changes).items() if name not in lexicon.NAMES}
    return replace(bundle, changes=save(changes))


@pytest.fixture(scope="module")
def fitted(bare):
    tweets = [Example(FLAGGED, (1, None, None)), Example(HARMLESS, (0, None, None))]
    return with_flagged_lexicons(bare, {"tweets": tweets * 20})


def test_word_order_can_raise_the_odds_of_low_and_nothing_lowers_them(bare, fitted):
    before, after = (
        np.array([reading.at_least for reading in Reader(bundle, "reference").read([FLAGGED, HARMLESS])])
        for bundle in (bare, fitted)
    )
    assert after[0, 0] > before[0, 0] + 1
    assert np.array_equal(after.ravel()[1:], before.ravel()[1:])


def test_a_bundle_with_fitted_lexicons_can_be_uploaded(fitted):
    assert open_sound(fitted.description(), fitted.changes).version == fitted.version


@given(st.sampled_from(lexicon.NAMES), st.lists(st.integers(0, 249_999)))
def test_every_term_has_a_row_that_is_not_the_intercepts(name, ids):
    rows, _ = lexicon.shape(name, 250_000)
    assert all(0 <= term < rows - 1 for term in lexicon.terms(name, np.array(ids, np.int64)))
