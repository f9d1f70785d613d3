import pytest

from classifiers.datasets import DataError
from classifiers.methods.c_attention.doc2vec import ParagraphVectors


def test_a_document_gets_one_vector_whatever_was_read_before_it():
    words = [f"word{number}" for number in range(300)]
    model = ParagraphVectors.learn([[words], [words[::-1]]], 8, 5, 0)
    first, other, again = model.read([words[:40], words[40:80], words[:40]])
    assert (first == again).all()
    assert (first != other).all()


def test_members_with_no_word_in_common_are_refused():
    with pytest.raises(DataError, match="two of the members"):
        ParagraphVectors.learn([[["one"], ["one"]], [["other"]]], 8, 5, 0)
