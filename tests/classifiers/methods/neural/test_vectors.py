import gzip

import pytest
import torch

from classifiers.datasets import DataError
from classifiers.methods.neural.vectors import encoder_vectors, file_vectors
from classifiers.methods.neural.words import PADDING, Vocabulary

WORDS = Vocabulary(["rain", "sun", "unheard"])
GLOVE = b"sun 0 2 0\nmoon 1 1 1\nrain 1 0 0\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [("glove.6B.txt", GLOVE), ("wiki.vec", b"3 3\n" + GLOVE), ("cc.vec.gz", gzip.compress(b"3 3\n" + GLOVE))],
    ids=["glove", "fasttext", "gzipped"],
)
def test_each_word_gets_its_own_vector_from_the_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    table = file_vectors(WORDS, tmp_path / name)
    rain, sun, unheard = table[WORDS.numbers(WORDS.words)]
    assert (torch.stack([rain, sun]) / rain[0]).tolist() == [[1, 0, 0], [0, 2, 0]]
    assert unheard.all()
    assert not table[PADDING].any()


def test_fasttexts_binary_gives_a_vector_even_to_a_word_that_it_never_saw(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["rain", "sun"]], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "cc.bin"))
    unheard = file_vectors(WORDS, tmp_path / "cc.bin")[-1]
    assert torch.cosine_similarity(unheard, torch.tensor(model.wv["unheard"]), 0) > 0.999


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.txt", None, "no file"),
        ("empty.txt", b"", "GloVe"),
        ("prose.txt", b"some plain words\n", "GloVe"),
        ("short.vec", b"9 3\n" + GLOVE, "fastText's text"),
        ("junk.bin", b"\x00" * 40, "fastText's binary"),
        ("other.txt", b"luna 1 2\n", "none of the words"),
        ("broken.txt", b"sun nan 1\n", "not numbers"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=cause):
        file_vectors(WORDS, tmp_path / name)


def test_the_encoder_gives_vectors_of_the_width_asked_for(tiny_encoder):
    table = encoder_vectors(Vocabulary(["the", "and", "\ud83d"]), 8)
    assert table.shape == (5, 8)
    assert not torch.allclose(table[2], table[3])
