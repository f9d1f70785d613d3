from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.methods.neural.words import UNKNOWN, Vocabulary, folded_words, split_words


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text())
def test_words_lie_in_order_at_their_offsets_and_leave_out_only_space(text):
    words = split_words(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    edges = [0, *(edge for word in words for edge in (word.start, word.end)), len(text)]
    assert edges == sorted(edges)
    assert not "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).strip()


def test_a_contraction_is_one_word_with_either_apostrophe():
    assert folded_words("I CAN’T, can't") == ["i", "can't", ",", "can't"]


def test_a_word_that_one_text_alone_uses_is_not_kept():
    vocabulary = Vocabulary.count([["zelda", "zelda", "is", "here"], ["is", "here"], ["is"]])
    assert vocabulary.words == ["is", "here"]
    assert vocabulary.numbers(["here", "zelda"]) == [len(vocabulary) - 1, UNKNOWN]
