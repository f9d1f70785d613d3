"""The paper's ways to combine a bag of words, the SNPSY features and the image score, for one target."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score

from classifiers.methods import classical

Classifier = Literal["logistic", "svm", "forest", "mlp", "best"]
Blocks = Mapping[str, Any]
"""A matrix for each kind of feature, with a row for each member."""

_COLUMNS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Stack:
    first: dict[str, Any]
    """A classifier for each block that enters as one probability."""
    columns: np.ndarray
    last: Any

    @classmethod
    def fit(
        cls,
        blocks: Blocks,
        stacked: list[str],
        labels: np.ndarray,
        classifier: Classifier,
        significance: float,
        seed: int,
    ) -> "Stack":
        first = {name: _fit(classifier, blocks[name], labels, seed) for name in stacked}
        # The last classifier must see these as they will be for members that the first never saw.
        chances = {name: classical.out_of_fold(first[name], blocks[name], labels, seed) for name in stacked}
        features = _joined(blocks, chances)
        columns = significant(features, labels, significance)
        return cls(first, columns, _fit(classifier, features[:, columns], labels, seed))

    def chances(self, blocks: Blocks) -> list[float]:
        chances = {name: classical.chances(model, blocks[name]) for name, model in self.first.items()}
        return classical.chances(self.last, _joined(blocks, chances)[:, self.columns]).tolist()


def significant(features: Any, labels: np.ndarray, below: float) -> np.ndarray:
    """The columns in which the classes differ by the Mann-Whitney U test, and always the clearest."""
    if below >= 1:
        return np.arange(features.shape[1])
    chances = []
    for start in range(0, features.shape[1], _COLUMNS_AT_ONCE):
        part = sparse.csr_array(features[:, start : start + _COLUMNS_AT_ONCE]).toarray()
        chances.append(mannwhitneyu(part[labels], part[~labels], method="asymptotic").pvalue)
    p = np.nan_to_num(np.concatenate(chances), nan=1)
    return np.union1d(np.flatnonzero(p < below), [p.argmin()])


def _joined(blocks: Blocks, chances: Mapping[str, np.ndarray]) -> Any:
    # Stretched to about the spread of the features beside them, which are standardised.
    parts = [
        (chances[name][:, None] - 0.5) * 4 if name in chances else block for name, block in blocks.items()
    ]
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csr_array(part) for part in parts], "csr")
    return np.hstack(parts)


def _fit(classifier: Classifier, features: Any, labels: np.ndarray, seed: int) -> Any:
    if classifier != "best":
        return classical.fit(classifier, features, labels, seed, search=True)
    names: tuple[Classifier, ...] = ("logistic", "svm", "forest", "mlp")
    models = [_fit(name, features, labels, seed) for name in names]
    return max(
        models, key=lambda model: roc_auc_score(labels, classical.out_of_fold(model, features, labels, seed))
    )
