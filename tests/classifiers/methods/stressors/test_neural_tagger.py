import pytest
import torch

from classifiers.methods.stressors.neural_tagger import LAYERS, NeuralTagger


@pytest.mark.parametrize("last", LAYERS)
def test_transfer_copies_the_layers_up_to_the_one_named_and_no_others(last):
    source, target = (NeuralTagger(["job"], "job", 4) for _ in range(2))
    target.take(source, last)
    same = [
        all(map(torch.equal, *(getattr(t, name.replace("-", "_")).parameters() for t in (source, target))))
        for name in LAYERS
    ]
    assert same == [LAYERS.index(name) <= LAYERS.index(last) for name in LAYERS]


def test_transfer_matches_words_by_spelling_and_leaves_new_ones_alone():
    source, target = NeuralTagger(["job", "ward"], "j", 4), NeuralTagger(["rent", "job"], "j", 4)

    def vector(tagger, word):
        return tagger.words.weight[tagger.vocabulary.numbers([word])].tolist()

    rent = vector(target, "rent")
    target.take(source, "words")
    assert vector(target, "job") == vector(source, "job")
    assert vector(target, "rent") == rent
