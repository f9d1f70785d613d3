import pytest
from empath import Empath

from classifiers.methods.empath_features import empath_shares


def test_shares_are_those_that_empath_itself_gives():
    text, categories = "grief and pain keep me crying in the hospital", ["sadness", "health", "music"]
    theirs = Empath().analyze(text, categories, normalize=True)
    ours, empty = empath_shares([text.split(), []], categories)
    assert ours.tolist() == pytest.approx([theirs[name] for name in categories])
    assert ours[0] > 0
    assert not empty.any()
