from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.methods.neural.batches import batches, pad


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 50), max_size=90), st.integers(1, 4), st.booleans())
def test_every_example_is_in_exactly_one_batch(lengths, size, shuffled):
    found = batches(lengths, size, Random(0) if shuffled else None)
    assert sorted(position for batch in found for position in batch) == list(range(len(lengths)))
    assert all(0 < len(batch) <= size for batch in found)


def test_an_empty_sequence_still_has_one_place():
    values, mask = pad([[5, 6], []])
    assert values.tolist() == [[5, 6], [0, 0]]
    assert mask.tolist() == [[True, True], [True, False]]
