"""Lantern's member model: logistic regression on sums over a member's posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import PositiveInt
from scipy import sparse
from scipy.special import expit

from classifiers.contract import History, MemberPost, Signal
from classifiers.datasets import DataError
from classifiers.members import features, ngrams
from classifiers.members.composed import composed_members
from classifiers.members.scoring import scored, with_results
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State

_RAREST = 3
"""An n-gram in fewer posts gets no weight."""
_C, _SCALE = 1.5, 0.12
"""The inverse of the penalty, and the size of the standardised features beside the n-grams."""
_CAP_C, _ONE_URGENT_POST = 0.3, 0.3
"""For the caps: the inverse of the penalty, and the weight of a composed member with one urgent post."""


class MemberMethod(Method):
    """Each target has a rating, learnt from the rated members, and two caps on it.

    Among people in a forum about suicide, talk of oneself is a strong sign. Elsewhere it is none, so the caps
    learn to tell those at risk from ordinary members. One sees only the levels of the posts, so that no style
    of writing can raise the signal by itself.
    """

    name, task = "lantern-members", tasks.MEMBERS

    @dataclass(frozen=True)
    class Options:
        composed: PositiveInt = 150
        """How many ordinary members to make up from each source of posts."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        rated, labels = _readable([(example.item, example.label) for example in examples])
        if not rated:
            raise DataError("The post model can read no post of any member.")
        self.task.check(labels)
        composed, at_risk = _readable(composed_members(data, self.options.composed, self.seed))
        owners, (tallies, grams, weights) = _tally(rated)
        seen = grams.sum(0)
        self._rarity = ((np.log(len(tallies) / (1 + seen)) + 1) * (seen >= _RAREST)).astype(np.float16)
        dense, factors = features.summarise(owners @ tallies)
        wording = (owners @ self._weighted(grams, weights)) * factors[:, None]
        owners, (tallies, _, _) = _tally(composed)
        ordinary, _ = features.summarise(owners @ tallies)
        ratings, caps = [], []
        for target in tasks.TARGETS:
            truth = np.array([getattr(label, target) for label in labels])
            balance = 0.5 / np.where(truth, truth.mean(), 1 - truth.mean())
            ratings.append(_logistic(dense, truth, balance, _C, _SCALE, wording))
            ones = np.ones(truth.sum())
            weights = np.r_[ones, np.where(at_risk, _ONE_URGENT_POST, 1)]
            members, classes = np.r_[dense[truth], ordinary], np.r_[ones, at_risk]
            views = (members, members * features.of_levels(members.shape[1]))
            caps.append([_logistic(view, classes, weights, _CAP_C) for view in views])
        self._grams, self._ratings = np.split(np.transpose(ratings), [ngrams.SIZE])
        self._grams, self._caps = self._grams.astype(np.float16), np.array(caps)

    def sums(self, posts: Sequence[MemberPost]) -> np.ndarray:
        """A row for each post that has a level. A history's signal needs only the sum of its rows."""
        tallies, grams, weights = features.tally(scored(posts))
        return np.hstack([self._weighted(grams, weights) @ self._grams.astype(float), tallies])

    def signal(self, sums: Sequence[float] | np.ndarray) -> Signal:
        wording, tallies = np.split(np.asarray(sums), [len(tasks.TARGETS)])
        if not tallies.any():
            return Signal(0.0, 0.0)
        [dense], [factor] = features.summarise(tallies[None])
        dense = np.append(dense, 1)
        rating, cap = dense @ self._ratings + wording * factor, (self._caps @ dense).min(1)
        flagged, urgent = expit(np.minimum(rating, cap)).tolist()
        return Signal(max(flagged, urgent), urgent)

    def predict(self, items: Sequence[History]) -> list[Signal]:
        histories = with_results(items)
        rows = self.sums([post for history in histories for post in history.posts])
        ends = np.cumsum([len(scored(history.posts)) for history in histories], dtype=int)
        return [self.signal(part.sum(0)) for part in np.split(rows, ends)[:-1]]

    def state(self) -> State:
        return {"rarity": self._rarity, "grams": self._grams, "ratings": self._ratings, "caps": self._caps}

    def restore(self, state: State) -> None:
        self._rarity, self._grams = state["rarity"], state["grams"]
        self._ratings, self._caps = state["ratings"], state["caps"]

    def _weighted(self, grams: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array(
            ngrams.unit_rows(sparse.csr_array(grams * self._rarity.astype(float))) * weights[:, None]
        )


def _readable(members: Sequence[tuple[History, Any]]) -> tuple[list[History], list[Any]]:
    """Those with a post that has a level, and their labels."""
    histories = with_results([history for history, _ in members])
    kept = [at for at, history in enumerate(histories) if scored(history.posts)]
    return [histories[at] for at in kept], [members[at][1] for at in kept]


def _tally(
    histories: Sequence[History],
) -> tuple[sparse.csr_array, tuple[np.ndarray, sparse.csr_array, np.ndarray]]:
    """A matrix that adds up the rows of each member's posts, and those rows."""
    posts = [scored(history.posts) for history in histories]
    ends = np.cumsum([0, *map(len, posts)])
    owners = sparse.csr_array((np.ones(ends[-1]), np.arange(ends[-1]), ends))
    return owners, features.tally([post for own in posts for post in own])


def _logistic(
    dense: np.ndarray, truth: np.ndarray, weights: np.ndarray, c: float, scale: float = 1, wording: Any = None
) -> np.ndarray:
    """The slopes of any n-grams, those of the features as they were given, and the bias."""
    from sklearn.linear_model import LogisticRegression

    centre, spread = dense.mean(0), np.maximum(dense.std(0), 0.01) / scale
    matrix = (dense - centre) / spread
    if wording is not None:
        matrix = sparse.hstack([wording, sparse.csr_array(matrix)], "csr")
    model = LogisticRegression(C=c, max_iter=500).fit(matrix, truth, weights)
    grams, slopes = np.split(model.coef_[0], [-len(spread)])
    return np.r_[grams, slopes / spread, model.intercept_ - centre @ (slopes / spread)]
