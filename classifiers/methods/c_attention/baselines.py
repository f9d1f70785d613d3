"""The classical classifiers, on a discriminant of chunks' paragraph vectors or on handcrafted features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import simplemma
from pydantic import NonNegativeInt, PositiveInt
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from classifiers.contract import History, Signal
from classifiers.datasets import DataError
from classifiers.methods import classical, tasks
from classifiers.methods.c_attention import handcrafted
from classifiers.methods.c_attention.doc2vec import ParagraphVectors
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.neural.cleaning import content_words
from classifiers.methods.neural.ensemble import target_labels
from classifiers.methods.neural.latest import latest_texts

CHUNK_WORDS = 150

_SETTINGS: dict[str, dict[str, Any]] = {
    "knn": {"n_neighbors": 3},
    "forest": {"max_depth": 4},
    "logistic": {"solver": "liblinear"},
}

_FOLLOW_THE_MAJORITY = ("knn", "linear-svm", "svm")
"""Their probabilities carry the classes' sizes, where the others weigh both classes the same."""


class Baselines(Method):
    """Classifies rows, and gives a member the mean of theirs: one a chunk, or one of handcrafted features."""

    name, task = "c-attention-baselines", tasks.MEMBERS
    variants = {
        "chunks-knn": {},
        "chunks-svm": {"classifier": "linear-svm"},
        "chunks-tree": {"classifier": "tree"},
        "handcrafted-forest": {"features": "handcrafted", "classifier": "forest"},
        "handcrafted-logistic": {"features": "handcrafted", "classifier": "logistic"},
        "handcrafted-svm": {"features": "handcrafted", "classifier": "svm"},
    }

    @dataclass(frozen=True)
    class Options:
        features: Literal["chunks", "handcrafted"] = "chunks"
        classifier: classical.Classifier = "knn"
        doc2vec_width: PositiveInt = 200
        doc2vec_epochs: PositiveInt = 10
        vectors: str = "encoder"
        """Where the three-step theory's word lists are found: `encoder`, or a GloVe or fastText file."""
        list_size: PositiveInt = 100
        posts: PositiveInt = 60
        days: NonNegativeInt = 0
        """With `posts`, which of a member's posts are read, as for C-Attention."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        options, members = self.options, self._texts([example.item for example in examples])
        if options.features == "chunks":
            self._paragraphs = ParagraphVectors.learn(
                list(map(chunks, members)), options.doc2vec_width, options.doc2vec_epochs, self.seed
            )
        else:
            self._three_steps = handcrafted.three_step_lists(members, options.list_size, options.vectors)
        rows, owners = self._rows(members)
        if len(rows) < 3:
            raise DataError("It takes three members or more to train these classifiers.")
        self._models = [self._model(rows, np.array(labels)[owners]) for labels in target_labels(examples)]

    def predict(self, items: Sequence[History]) -> list[Signal]:
        if not items:
            return []
        rows, owners = self._rows(self._texts(items))
        columns = []
        for reduction, classifier, share in self._models:
            chances = classical.chances(classifier, reduction.transform(rows))
            chances = chances * (1 - share) / (chances * (1 - share) + (1 - chances) * share)
            columns.append((np.bincount(owners, chances) / np.bincount(owners)).tolist())
        return list(map(Signal, *columns))

    def state(self) -> State:
        learnt = self._paragraphs.state if self.options.features == "chunks" else self._three_steps
        return {"features": learnt, "models": self._models}

    def restore(self, state: State) -> None:
        self._models = state["models"]
        if self.options.features == "chunks":
            self._paragraphs = ParagraphVectors(state["features"])
        else:
            self._three_steps = state["features"]

    def _texts(self, histories: Sequence[History]) -> list[list[str]]:
        return [latest_texts(history, self.options.posts, self.options.days) for history in histories]

    def _rows(self, members: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The features, and the position of each row's member."""
        if self.options.features == "chunks":
            rows = [self._paragraphs.read(chunks(texts)) for texts in members]
        else:
            rows = [handcrafted.features(texts, self._three_steps)[None] for texts in members]
        return np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows)))

    def _model(self, rows: np.ndarray, labels: np.ndarray) -> tuple[Any, Any, float]:
        """What reduces or scales the rows, the classifier, and the share of positives that it assumes."""
        name = self.options.classifier
        reduction = LinearDiscriminantAnalysis() if self.options.features == "chunks" else StandardScaler()
        reduced = reduction.fit_transform(rows, labels)
        classifier = classical.fit(name, reduced, labels, self.seed, **_SETTINGS.get(name, {}))
        return reduction, classifier, float(labels.mean()) if name in _FOLLOW_THE_MAJORITY else 0.5


def chunks(texts: Sequence[str]) -> list[list[str]]:
    """The lemmas of all the posts, in runs of CHUNK_WORDS. A member with no words has one empty run."""
    lemmas = [simplemma.lemmatize(word, "en").lower() for text in texts for word in content_words(text)]
    return [lemmas[at : at + CHUNK_WORDS] for at in range(0, len(lemmas) or 1, CHUNK_WORDS)]
