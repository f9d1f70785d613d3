import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classifiers.posts import channels
from classifiers.posts.second_look import doubtful_passage, reconsidered
from classifiers.posts.windows import Tokens

ODDS = st.lists(st.floats(-9, 9), min_size=3, max_size=3).map(np.array)


def passage(flagged, size=200, evidence=100, offset=30):
    """In a text of two-token words, where the evidence is one word."""
    places = np.arange(offset + size + 2)
    tokens = Tokens(places, places, places + 1, np.arange(len(places) + 1) % 2 == 0, [])
    rows = np.zeros((size + 2, channels.COUNT))
    rows[1 + evidence, channels.EVIDENCE.start] = rows[2 + evidence, channels.EVIDENCE.start + 1] = 9
    return doubtful_passage(tokens, (offset, offset + size), rows, np.full(3, flagged), margin=13)


@given(st.integers(0, 99).map(lambda word: 2 * word))
def test_the_passage_is_whole_words_around_the_evidence_and_inside_the_window(evidence):
    assert passage(-2, evidence=evidence) == (30 + max(evidence - 14, 0), 30 + min(evidence + 16, 200))


def test_a_window_that_is_short_or_beyond_doubt_is_read_once():
    assert passage(-2, size=56, evidence=26) is passage(-8) is passage(3) is None


@given(ODDS.filter(lambda odds: odds[0] < 1), ODDS)
def test_a_second_look_never_lowers_and_goes_halfway_at_most(odds, alone):
    after = reconsidered(odds, alone)
    assert (odds <= after).all()
    assert (after <= np.maximum(odds, (odds + alone) / 2) + 1e-9).all()


def test_a_calm_window_meets_a_worrying_passage_halfway():
    assert reconsidered(np.full(3, -2.0), np.full(3, 4.0)).tolist() == [1, 1, 1]
