"""Lantern's member model: logistic regression on sums over a member's posts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeInt
from scipy import sparse
from scipy.special import expit

from classifiers.contract import History, MemberPost, Signal
from classifiers.datasets import DataError
from classifiers.members import features, ngrams
from classifiers.members.composed import invented_members
from classifiers.members.scoring import scored, with_results
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State

_RAREST = 3
"""An n-gram in fewer posts gets no weight."""
_C, _SCALE = 1.5, 0.12
"""The inverse of the penalty, and the size of the standardised features beside the n-grams."""


class MemberMethod(Method):
    name, task = "lantern-members", tasks.MEMBERS

    @dataclass(frozen=True)
    class Options:
        invented: NonNegativeInt = 100
        """How many members to make up from the package's posts, and add."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.utils.class_weight import compute_sample_weight

        invented = invented_members(self.options.invented, self.seed)
        posts = [scored(h.posts) for h in with_results([example.item for example in (*examples, *invented)])]
        rated = [example for example, own in zip(examples, posts, strict=False) if own]
        if not rated:
            raise DataError("The post model can read no post of any member.")
        self.task.check([example.label for example in rated])
        sizes = [len(own) for own in posts if own]
        owners = sparse.csr_array((np.ones(sum(sizes)), np.arange(sum(sizes)), np.cumsum([0, *sizes])))
        tallies, grams, weights = features.tally([post for own in posts for post in own])
        seen = grams.sum(0)
        self._rarity = ((np.log(sum(sizes) / (1 + seen)) + 1) * (seen >= _RAREST)).astype(np.float16)
        dense, factors = features.summarise(owners @ tallies)
        centre, spread = dense.mean(0), np.maximum(dense.std(0), 0.01) / _SCALE
        wording = (owners @ self._weighted(grams, weights)) * factors[:, None]
        matrix = sparse.hstack([wording, sparse.csr_array((dense - centre) / spread)], "csr")
        invented = [example for example, own in zip(invented, posts[len(examples) :], strict=True) if own]
        models = []
        for target in tasks.TARGETS:
            labels = [getattr(example.label, target) for example in (*rated, *invented)]
            balance = [*compute_sample_weight("balanced", labels[: len(rated)]), *[1] * len(invented)]
            models.append(LogisticRegression(C=_C, max_iter=500).fit(matrix, labels, balance))
        slopes = np.vstack([model.coef_ for model in models]).T
        self._grams = slopes[: ngrams.SIZE].astype(np.float16)
        self._slopes = slopes[ngrams.SIZE :] / spread[:, None]
        self._biases = np.concatenate([model.intercept_ for model in models]) - centre @ self._slopes

    def sums(self, posts: Sequence[MemberPost]) -> np.ndarray:
        """A row for each post that has a level. A history's signal needs only the sum of its rows."""
        tallies, grams, weights = features.tally(scored(posts))
        return np.hstack([self._weighted(grams, weights) @ self._grams.astype(float), tallies])

    def signal(self, sums: Sequence[float] | np.ndarray) -> Signal:
        wording, tallies = np.split(np.asarray(sums), [len(tasks.TARGETS)])
        if not tallies.any():
            return Signal(0.0, 0.0)
        [dense], [factor] = features.summarise(tallies[None])
        flagged, urgent = expit(dense @ self._slopes + wording * factor + self._biases).tolist()
        return Signal(max(flagged, urgent), urgent)

    def predict(self, items: Sequence[History]) -> list[Signal]:
        histories = with_results(items)
        rows = self.sums([post for history in histories for post in history.posts])
        ends = np.cumsum([len(scored(history.posts)) for history in histories], dtype=int)
        return [self.signal(part.sum(0)) for part in np.split(rows, ends)[:-1]]

    def state(self) -> State:
        return {"rarity": self._rarity, "grams": self._grams, "slopes": self._slopes, "biases": self._biases}

    def restore(self, state: State) -> None:
        self._rarity, self._grams = state["rarity"], state["grams"]
        self._slopes, self._biases = state["slopes"], state["biases"]

    def _weighted(self, grams: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array(
            ngrams.unit_rows(sparse.csr_array(grams * self._rarity.astype(float))) * weights[:, None]
        )
