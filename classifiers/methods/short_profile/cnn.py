"""The paper's neural baseline: a CNN over the word vectors of a profile's posts, end to end."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor, nn

from classifiers.contract import Signal
from classifiers.methods.interface import State
from classifiers.methods.neural import weights
from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN
from classifiers.methods.neural.ensemble import MemberNetwork, fit_ensemble, signals
from classifiers.methods.neural.loop import Schedule, device_of
from classifiers.methods.neural.vectors import encoder_vectors, file_vectors
from classifiers.methods.neural.words import PADDING, Vocabulary, folded_words

_MOST_WORDS = 2000
_WIDTH, _FILTERS, _KERNELS = 50, 32, (3, 4, 5)
_EPOCHS = 8


class _Network(MemberNetwork):
    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, width, PADDING)
        self.cnn = TextCNN(width, _FILTERS, _KERNELS)
        self.head = nn.Sequential(nn.ReLU(), nn.Dropout(0.5), nn.Linear(self.cnn.width, 2))

    def forward(self, members: list[list[int]]) -> Tensor:
        return self.head(self.cnn.read_long(self.embedding, *pad(members, device_of(self))))


def fit(texts: Sequence[str], targets: Sequence[Sequence[bool]], vectors: str, seed: int) -> State:
    """A network for each target's labels."""
    vocabulary = Vocabulary.count(map(folded_words, texts))
    table = file_vectors(vocabulary, Path(vectors)) if vectors else encoder_vectors(vocabulary, _WIDTH)
    members = _numbered(texts, vocabulary)

    def build(_: object) -> _Network:
        network = _Network(*table.shape)
        network.embedding.weight.data.copy_(table)
        return network

    schedule = Schedule(_EPOCHS, batch=16, rate=3e-3, patience=2, seed=seed)
    networks = [fit_ensemble(build, members, labels, schedule, 1)[0] for labels in targets]
    return {"words": vocabulary.words, "networks": [weights.arrays_of(network) for network in networks]}


def predict(state: State, texts: Sequence[str]) -> list[Signal]:
    members = _numbered(texts, Vocabulary(state["words"]))
    networks = [weights.restore(_Network(*a["embedding.weight"].shape), a) for a in state["networks"]]
    return signals([[network] for network in networks], members)


def _numbered(texts: Sequence[str], vocabulary: Vocabulary) -> list[list[int]]:
    return [vocabulary.numbers(folded_words(text)[-_MOST_WORDS:]) for text in texts]
