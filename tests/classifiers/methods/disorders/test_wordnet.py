import pytest

from classifiers.datasets import DataError
from classifiers.methods.disorders.wordnet import read_synonyms


def test_words_that_share_a_sense_are_synonyms(wordnet):
    synonyms = read_synonyms(wordnet)
    assert (synonyms["mind"], synonyms["big"]) == (["train of thought"], ["large"])
    assert len(synonyms["w0"]) == 9
    assert "wander" not in synonyms


def test_a_missing_or_foreign_file_is_named(wordnet):
    (wordnet / "data.adv").unlink()
    with pytest.raises(DataError, match=r"data\.adv is missing"):
        read_synonyms(wordnet)
    (wordnet / "data.noun").write_text("something else\n")
    with pytest.raises(DataError, match=r"data\.noun is not"):
        read_synonyms(wordnet)
