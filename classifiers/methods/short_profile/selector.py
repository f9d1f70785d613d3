"""The classifier that picks a member's short profile: n-grams, principal components, logistic regression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import PositiveInt
from scipy.special import expit
from sklearn.decomposition import PCA

from classifiers.contract import Post
from classifiers.datasets import join_title
from classifiers.methods import classical, tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State

_TAGS = {
    re.compile(r"https?://\S+"): " _link_ ",
    re.compile(r"[$€£]\s?\d[\d.,]*"): " _money_ ",
    re.compile(r"\d[\d.,-]*"): " _number_ ",
    re.compile(r"#(?=\w)"): " _hashtag_ ",
    re.compile(r"[:;=]-?[)D]"): " _smile_ ",
    re.compile(r"[:;=]['-]?\("): " _frown_ ",
    re.compile(r"['’]"): "",
    re.compile(r"(\w)\1{2,}"): r"\1",
}
_MOST_NGRAMS = 25_000


def tagged(text: str) -> str:
    """With a tag in place of each thing that is spelt in too many ways to count."""
    for pattern, tag in _TAGS.items():
        text = pattern.sub(tag, text)
    return text


def fit_ngrams(texts: Sequence[str], least: int) -> tuple[Any, Any]:
    """The TF-IDF of one to five words that are in `least` texts or more, and those of the texts."""
    return classical.fit_tfidf(
        map(tagged, texts), least, ngram_range=(1, 5), max_features=_MOST_NGRAMS, token_pattern=r"\w+"
    )


class PostSelector(Method):
    name, task = "short-profile-posts", tasks.RELEVANCE

    @dataclass(frozen=True)
    class Options:
        components: PositiveInt = 100

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        texts = [join_title(example.item.title, example.item.text) for example in examples]
        self._ngrams, features = fit_ngrams(texts, max(2, len(texts) // 1000))
        pca = PCA(min(self.options.components, min(features.shape) - 1), random_state=self.seed)
        labels = [example.label for example in examples]
        model = classical.fit("logistic", pca.fit_transform(features), labels, self.seed, C=10)
        # Both steps are linear, so one weight for each n-gram does the same in a hundredth of the space.
        self._weights = model.coef_[0] @ pca.components_
        self._bias = float(model.intercept_[0] - pca.mean_ @ self._weights)

    def predict(self, items: Sequence[Post]) -> list[float]:
        if not items:
            return []
        features = self._ngrams.transform(tagged(join_title(post.title, post.text)) for post in items)
        return np.asarray(expit(features @ self._weights + self._bias)).tolist()

    def state(self) -> State:
        return {"ngrams": self._ngrams, "weights": self._weights, "bias": self._bias}

    def restore(self, state: State) -> None:
        self._ngrams, self._weights, self._bias = state["ngrams"], state["weights"], state["bias"]
