"""A few emotions in English text, by a linear model that learnt from GoEmotions (Demszky et al. 2020)."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from classifiers import methods
from classifiers.contract import EMOTIONS, Post
from classifiers.contract.wording import sentences
from classifiers.members import ngrams
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State

SHIPPED = Path(__file__).parent / "models" / "emotions"

_NEGATIONS = frozenset(
    {"no", "not", "never", "dont", "cant", "cannot", "didnt", "isnt", "wont", "without", "lost"}
)
_NEGATED_WORDS = 3


def emotions(texts: Sequence[str]) -> np.ndarray:
    """For each text, a score for each of EMOTIONS, which counts from a half."""
    return np.reshape(_shipped().predict([Post("", text) for text in texts]), (len(texts), len(EMOTIONS)))


@cache
def _shipped() -> Method:
    return methods.load(SHIPPED)


class EmotionModel(Method):
    name, task = "lantern-emotions", tasks.FEELINGS

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        from sklearn.linear_model import LogisticRegression

        features = _features([example.item.text for example in examples])
        self._weights = np.zeros((ngrams.SIZE + 1, len(EMOTIONS)))
        for column, labels in enumerate(np.array([example.label for example in examples]).T):
            model = LogisticRegression(
                C=2, l1_ratio=1, solver="liblinear", class_weight={0: 1, 1: 2}, random_state=self.seed
            )
            model.fit(features, labels)
            self._weights[:, column] = [*model.coef_[0], *model.intercept_]

    def predict(self, items: Sequence[Post]) -> Sequence[np.ndarray]:
        """By a post's strongest sentence, since the model learnt from comments of a sentence or two."""
        if not items:
            return []
        texts = [f"{post.title}\n{post.text}" for post in items]
        parts = [[text[start:end] for start, end in sentences(text)] or [""] for text in texts]
        log_odds = (
            _features([part for post in parts for part in post]) @ self._weights[:-1] + self._weights[-1]
        )
        starts = np.cumsum([0, *map(len, parts)])[:-1]
        return expit(np.maximum.reduceat(log_odds, starts))

    def state(self) -> State:
        return {"weights": self._weights.astype(np.float16)}

    def restore(self, state: State) -> None:
        self._weights = state["weights"].astype(float)


def _features(texts: Sequence[str]) -> csr_array:
    return ngrams.unit_rows(ngrams.present([_negated(ngrams.words(text)) for text in texts]))


def _negated(words: list[str]) -> list[str]:
    """So that "no hope" is not hope."""
    marked, left = [], 0
    for word in words:
        marked.append(f"¬{word}" if left > 0 else word)
        left = _NEGATED_WORDS if word in _NEGATIONS else left - 1
    return marked
