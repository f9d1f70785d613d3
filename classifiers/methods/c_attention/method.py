"""C-Attention over Doc2Vec's vectors of the posts, or over the post model's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from classifiers.contract import History, Signal
from classifiers.methods import tasks
from classifiers.methods.c_attention.doc2vec import ParagraphVectors
from classifiers.methods.c_attention.encoder import EncoderVectors
from classifiers.methods.c_attention.network import HEADS, Network
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.neural.cleaning import content_words
from classifiers.methods.neural.ensemble import fit_ensemble, signals, target_labels
from classifiers.methods.neural.latest import latest_texts
from classifiers.methods.neural.loop import Schedule
from classifiers.methods.neural.weights import arrays_of, restore


class CAttention(Method):
    name, task = "c-attention", tasks.MEMBERS
    variants = {
        "doc2vec": {},
        "encoder": {"vectors": "encoder"},
        "30-days": {"days": 30},
        "six-months": {"days": 182},
    }

    @dataclass(frozen=True)
    class Options:
        vectors: Literal["doc2vec", "encoder"] = "doc2vec"
        doc2vec_width: PositiveInt = 100
        doc2vec_epochs: PositiveInt = 10
        posts: PositiveInt = 60
        """How many of a member's latest posts are read."""
        days: NonNegativeInt = 0
        """If not 0, only posts within this many days of the member's last."""
        width: Annotated[int, Field(gt=0, multiple_of=HEADS)] = 32
        dropout: Annotated[float, Field(ge=0, lt=1)] = 0.3
        ensemble: PositiveInt = 3
        epochs: PositiveInt = 15
        batch: PositiveInt = 32
        rate: PositiveFloat = 0.002

    _reader: ParagraphVectors | EncoderVectors

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        options = self.options
        members = [latest_texts(example.item, options.posts, options.days) for example in examples]
        texts = [text for member in members for text in member]
        if options.vectors == "encoder":
            self._reader = EncoderVectors.shipped()
            vectors = self._reader.read_for_training(texts)
        else:
            words = [list(map(content_words, member)) for member in members]
            self._reader = ParagraphVectors.learn(
                words, options.doc2vec_width, options.doc2vec_epochs, self.seed
            )
            vectors = self._reader.read([post for member in words for post in member])
        self._centre, self._spread = vectors.mean(0), vectors.std(0) + np.float32(1e-6)
        arrays = self._arrays(members, vectors)
        schedule = Schedule(options.epochs, options.batch, options.rate, seed=self.seed)
        self._ensembles = [
            fit_ensemble(lambda _: self._network(), arrays, labels, schedule, options.ensemble)
            for labels in target_labels(examples)
        ]

    def predict(self, items: Sequence[History]) -> list[Signal]:
        members = [latest_texts(item, self.options.posts, self.options.days) for item in items]
        texts = [text for member in members for text in member]
        if isinstance(self._reader, EncoderVectors):
            vectors = self._reader.read(texts)
        else:
            vectors = self._reader.read(list(map(content_words, texts)))
        return signals(self._ensembles, self._arrays(members, vectors))

    def state(self) -> State:
        return {
            "reader": self._reader.state,
            "scale": [self._centre, self._spread],
            "networks": [[arrays_of(network) for network in networks] for networks in self._ensembles],
        }

    def restore(self, state: State) -> None:
        reader = EncoderVectors if self.options.vectors == "encoder" else ParagraphVectors
        self._reader = reader(state["reader"])
        self._centre, self._spread = state["scale"]
        self._ensembles = [
            [restore(self._network(), arrays) for arrays in saved] for saved in state["networks"]
        ]

    def _arrays(self, members: Sequence[Sequence[str]], vectors: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum([len(member) for member in members], dtype=int)
        return np.split((vectors - self._centre) / self._spread, ends)[:-1]

    def _network(self) -> Network:
        return Network(self._reader.width, self.options.width, self.options.dropout)
