"""Decides whether a post speaks of the writer's own suicidality: the keyword filter, then a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from classifiers.contract import Post
from classifiers.datasets import DataError, join_title
from classifiers.methods import classical, tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.neural import loop
from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN
from classifiers.methods.neural.weights import arrays_of, restore
from classifiers.methods.neural.words import PADDING, Vocabulary, fold
from classifiers.methods.stressors import keywords
from classifiers.methods.stressors.bilstm import BiLSTM
from classifiers.methods.stressors.options import WIDTHS, VectorOptions
from classifiers.methods.stressors.sentences import split_sentences

_NETWORKS = ("cnn", "bilstm")
_CLASSICAL = ("svm", "extra-trees", "forest", "logistic")
_MOST_WORDS = 400


class _Network(nn.Module):
    def __init__(self, kind: str, table: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=PADDING)
        width = table.shape[1]
        self.reader = TextCNN(width, 100, (3, 4, 5)) if kind == "cnn" else BiLSTM(width, 100)
        self.head = nn.Sequential(nn.Dropout(0.5), nn.Linear(self.reader.width, 2))

    def forward(self, posts: Sequence[list[int]]) -> Tensor:
        ids, mask = pad(posts, loop.device_of(self))
        if isinstance(self.reader, BiLSTM):
            return self.head(self.reader.summary(self.words(ids), mask))
        return self.head(self.reader(self.words(ids), mask).relu())


class StressorRelevance(Method):
    name, task = "stressor-relevance", tasks.RELEVANCE
    variants = {
        **{f"cnn-{width}": {"width": width} for width in WIDTHS},
        **{name: {"classifier": name, "width": 50} for name in ("bilstm", *_CLASSICAL)},
        "keywords": {"classifier": "none"},
    }

    @dataclass(frozen=True)
    class Options(VectorOptions):
        classifier: Literal["cnn", "bilstm", "svm", "extra-trees", "forest", "logistic", "none"] = "cnn"
        epochs: PositiveInt = 10

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        if (kind := self.options.classifier) == "none":
            return
        kept = [(words, int(e.label)) for e in examples if (words := _candidate(e.item)) is not None]
        labels = [label for _, label in kept]
        if len(set(labels)) < 2:
            raise DataError("The posts that pass the keyword filter must be of both kinds, relevant and not.")
        self._vocabulary = Vocabulary.count(words for words, _ in kept)
        table = self.options.table(self._vocabulary)
        posts = [self._vocabulary.numbers(words) for words, _ in kept]
        if kind in _NETWORKS:
            self._network = self._trained(table, list(zip(posts, labels, strict=True)))
        else:
            self._table = table.numpy()
            self._estimator = classical.fit(kind, self._means(posts), labels, self.seed)

    def predict(self, items: Sequence[Post]) -> list[float]:
        kept = {at: words for at, post in enumerate(items) if (words := _candidate(post)) is not None}
        chances = dict(zip(kept, self._chances(list(kept.values())), strict=True)) if kept else {}
        return [chances.get(at, 0.0) for at in range(len(items))]

    def state(self) -> State:
        if self.options.classifier == "none":
            return {}
        if self.options.classifier in _NETWORKS:
            return {"words": self._vocabulary.words, "weights": arrays_of(self._network)}
        return {"words": self._vocabulary.words, "table": self._table, "estimator": self._estimator}

    def restore(self, state: State) -> None:
        self._vocabulary = Vocabulary(state.get("words", ()))
        if self.options.classifier in _NETWORKS:
            table = torch.zeros(state["weights"]["words.weight"].shape)
            self._network = restore(_Network(self.options.classifier, table), state["weights"])
        elif state:
            self._table, self._estimator = state["table"], state["estimator"]

    def _trained(self, table: Tensor, lessons: list[tuple[list[int], int]]) -> _Network:
        # Most posts with a keyword are relevant, so each class is given the same weight in all.
        weights = 1 / torch.tensor([label for _, label in lessons]).bincount()

        def loss(network: _Network, batch: list[tuple[list[int], int]]) -> Tensor:
            logits = network([post for post, _ in batch])
            labels = torch.tensor([label for _, label in batch], device=logits.device)
            return functional.cross_entropy(logits, labels, weights.to(logits.device))

        return loop.fit(
            lambda: _Network(self.options.classifier, table),
            loss,
            *loop.hold_out(lessons, lambda lesson: lesson[1], 1 / 8, self.seed),
            loop.Schedule(epochs=self.options.epochs, patience=2, seed=self.seed),
            lambda lesson: len(lesson[0]),
        )

    def _chances(self, candidates: list[list[str]]) -> list[float]:
        if self.options.classifier == "none":
            return [1.0] * len(candidates)
        posts = [self._vocabulary.numbers(words) for words in candidates]
        if self.options.classifier in _NETWORKS:
            return loop.read_all(
                lambda batch: self._network(batch).softmax(1)[:, 1].tolist(), posts, length=len
            )
        return classical.chances(self._estimator, self._means(posts)).tolist()

    def _means(self, posts: Sequence[list[int]]) -> np.ndarray:
        return np.stack([self._table[post].mean(0) for post in posts])


def _candidate(post: Post) -> list[str] | None:
    """The words of the sentences with a keyword, or None for a post that the filter drops."""
    text = join_title(post.title, post.text)
    if not keywords.passes(text):
        return None
    sentences = split_sentences(text)
    # A key phrase may run over the end of a line, and then no one sentence has it.
    chosen = [s for s in sentences if keywords.has_keyword(text[s[0].start : s[-1].end])] or sentences
    return [fold(word.text) for sentence in chosen for word in sentence][:_MOST_WORDS]
