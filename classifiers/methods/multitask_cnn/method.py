"""Trains an ensemble for each of flagged and urgent, and reads members with them."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from classifiers.contract import History, Signal
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.empath_features import empath_shares
from classifiers.methods.interface import Method, State
from classifiers.methods.multitask_cnn.network import KERNELS, Document, Network
from classifiers.methods.multitask_cnn.options import VARIANTS, Options, listed
from classifiers.methods.multitask_cnn.second_task import second_task
from classifiers.methods.neural.cleaning import content_words
from classifiers.methods.neural.ensemble import Error, fit_ensemble, signals, target_labels
from classifiers.methods.neural.latest import latest_texts
from classifiers.methods.neural.loop import Schedule
from classifiers.methods.neural.vectors import encoder_vectors, file_vectors
from classifiers.methods.neural.weights import arrays_of, restore
from classifiers.methods.neural.words import PADDING, UNKNOWN, Vocabulary


class MultitaskCnn(Method):
    name, task, variants = "multitask-cnn", tasks.MEMBERS, VARIANTS
    Options = Options  # type: ignore[assignment]

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        options = self.options
        texts = [self._words(example.item) for example in examples]
        second = second_task(data, options, self.seed)
        self._vocabulary = Vocabulary.count(chain(texts, *second), most=options.vocabulary)
        shares = self._shares(texts)
        self._centre, self._spread = shares.mean(0), np.maximum(shares.std(0), 0.01)
        members, partners = self._documents(texts), [self._documents(runs) for runs in second]
        table, random = self._table(), Random(self.seed)

        labelled = [(partner, bool(label)) for label, part in enumerate(partners) for partner in part]
        second_words = [self._telling(labelled)] if partners else []

        def build(learned: list[tuple[Document, bool]]) -> Network:
            return Network(table, options).start_from([self._telling(learned), *second_words])

        def loss(network: Network, batch: list[Document], labels: list[bool], error: Error) -> Tensor:
            drawn = [random.choice(partners[label]) for label in labels] if partners else []
            return network.loss(batch, drawn, error)

        schedule = Schedule(
            options.epochs, options.batch, options.rate, slow_after=2, clip=None, seed=self.seed
        )
        self._ensembles = [
            fit_ensemble(build, members, labels, schedule, options.ensemble, loss)
            for labels in target_labels(examples)
        ]

    def predict(self, items: Sequence[History]) -> list[Signal]:
        return signals(self._ensembles, self._documents([self._words(item) for item in items]))

    def state(self) -> State:
        return {
            "words": self._vocabulary.words,
            "empath": [self._centre, self._spread],
            "networks": [[arrays_of(network) for network in networks] for networks in self._ensembles],
        }

    def restore(self, state: State) -> None:
        self._vocabulary = Vocabulary(state["words"])
        self._centre, self._spread = state["empath"]
        self._ensembles = [
            [restore(Network(torch.tensor(arrays["words.weight"]), self.options), arrays) for arrays in saved]
            for saved in state["networks"]
        ]

    def _words(self, history: History) -> list[str]:
        words: list[str] = []
        for text in reversed(latest_texts(history, self.options.posts, self.options.days)):
            words[:0] = content_words(text)
            if len(words) >= self.options.words:
                break
        return words[-self.options.words :]

    def _shares(self, texts: Sequence[list[str]]) -> np.ndarray:
        """Square roots, so that a few words in a short text are no outlier."""
        return np.sqrt(empath_shares(texts, listed(self.options.empath)))

    def _documents(self, texts: Sequence[list[str]]) -> list[Document]:
        empath = torch.from_numpy((self._shares(texts) - self._centre) / self._spread)
        numbers = (torch.tensor(self._vocabulary.numbers(words), dtype=torch.long) for words in texts)
        return list(map(Document, numbers, empath))

    def _telling(self, examples: Sequence[tuple[Document, bool]]) -> Tensor:
        """The numbers of the words whose use best tells the classes apart, one for each filter."""
        rates = np.zeros((2, len(self._vocabulary)))
        for document, label in examples:
            rates[int(label), document.numbers.numpy()] += 1
        rates /= np.maximum(rates.sum(1, keepdims=True), 1)
        rates[:, [PADDING, UNKNOWN]] = 0
        telling = (rates[1] - rates[0]) ** 2 / (rates.sum(0) + 1e-4)
        return torch.from_numpy(np.argsort(-telling, kind="stable")[: self.options.filters * len(KERNELS)])

    def _table(self) -> Tensor:
        if self.options.vectors == "encoder":
            return encoder_vectors(self._vocabulary, self.options.width)
        if self.options.vectors != "random":
            return file_vectors(self._vocabulary, Path(self.options.vectors))
        generator = torch.Generator().manual_seed(self.seed)
        table = torch.empty(len(self._vocabulary), self.options.width).uniform_(
            -0.05, 0.05, generator=generator
        )
        table[PADDING] = 0
        return table
