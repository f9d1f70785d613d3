"""The scikit-learn classifiers that several methods use, under one set of names."""

import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from classifiers.datasets import DataError

# The perceptron's steps are capped on purpose: on a few hundred members, more would only overfit.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_network")

Classifier = Literal["logistic", "svm", "linear-svm", "forest", "extra-trees", "tree", "knn", "mlp"]

_GRIDS: dict[str, dict[str, list[Any]]] = {
    "logistic": {"C": [0.01, 0.1, 1, 10]},
    "svm": {"C": [0.3, 1, 10]},
    "linear-svm": {"C": [0.01, 0.1, 1]},
    "forest": {"min_samples_leaf": [1, 5]},
    "extra-trees": {"min_samples_leaf": [1, 5]},
    "tree": {"max_depth": [3, 8, None]},
    "knn": {"weights": ["uniform", "distance"]},
    "mlp": {"alpha": [0.1, 10]},
}


def fit(
    name: Classifier, features: Any, labels: ArrayLike, seed: int = 0, search: bool = False, **settings: Any
) -> Any:
    """A fitted classifier that has `predict_proba`. `search` tries a small grid of settings, by AUC."""
    estimator = _estimator(name, seed, features.shape[0]).set_params(**settings)
    folds = _folds(labels, seed)
    if search and folds:
        grid = GridSearchCV(estimator, _GRIDS[name], scoring="roc_auc", cv=folds, refit=False)
        estimator.set_params(**grid.fit(features, labels).best_params_)
    if not hasattr(estimator, "predict_proba"):
        return _calibrated(estimator, features, labels, folds)
    return estimator.fit(features, labels)


def fit_tfidf(texts: Iterable[str], least: int, **settings: Any) -> tuple[Any, Any]:
    """A vectoriser of the terms that are in `least` texts or more, and the texts' vectors."""
    vectoriser = TfidfVectorizer(min_df=least, **settings)
    try:
        return vectoriser, vectoriser.fit_transform(texts)
    except ValueError:
        raise DataError(f"No word is in {least} of the texts to learn from.") from None


def chances(estimator: Any, features: Any) -> np.ndarray:
    """Of the positive class."""
    return estimator.predict_proba(features)[:, 1]


def out_of_fold(estimator: Any, features: Any, labels: ArrayLike, seed: int = 0) -> np.ndarray:
    """Each example's chance, from a copy that did not learn from it. For a model stacked on this one."""
    if not (folds := _folds(labels, seed)):
        return chances(estimator, features)
    return cross_val_predict(estimator, features, labels, cv=folds, method="predict_proba")[:, 1]


def _folds(labels: ArrayLike, seed: int) -> Any:
    """None if a class is too small to share out."""
    rarest = np.unique(labels, return_counts=True)[1].min()
    return StratifiedKFold(3, shuffle=True, random_state=seed) if rarest >= 6 else None


def _calibrated(estimator: Any, features: Any, labels: ArrayLike, folds: Any) -> Any:
    everything = np.arange(features.shape[0])
    model = CalibratedClassifierCV(estimator, cv=folds or [(everything, everything)], ensemble=False)
    return model.fit(features, labels)


def _estimator(name: Classifier, seed: int, examples: int) -> Any:
    balanced = {"class_weight": "balanced", "random_state": seed}
    return {
        "logistic": LogisticRegression(max_iter=1000, **balanced),
        "svm": SVC(**balanced),
        "linear-svm": LinearSVC(**balanced),
        "forest": RandomForestClassifier(**balanced),
        "extra-trees": ExtraTreesClassifier(**balanced),
        "tree": DecisionTreeClassifier(**balanced),
        "knn": KNeighborsClassifier(min(5, examples)),
        "mlp": MLPClassifier((32,), solver="lbfgs", max_iter=100, random_state=seed),
    }[name]
