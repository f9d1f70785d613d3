"""Gives a tagged phrase its category. The paper has none, and Lantern's pages show one for each stressor."""

from collections.abc import Sequence
from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import HashingVectorizer

from classifiers.contract import STRESSOR_CATEGORIES
from classifiers.methods import classical
from classifiers.methods.tasks import Example

# Hashed, so that a saved model holds no word of anyone's post.
_WORDS = HashingVectorizer(n_features=2**13, alternate_sign=False)


def learn(examples: Sequence[Example], seed: int) -> Any:
    """A span without one of Lantern's categories counts as `other`."""
    spans = [
        (example.item.text[start:end], name) for example in examples for start, end, name in example.label
    ]
    features = _WORDS.transform(phrase for phrase, _ in spans)
    names = [name if name in STRESSOR_CATEGORIES else "other" for _, name in spans]
    if len(set(names)) == 1:
        return DummyClassifier().fit(features, names)
    return classical.fit("logistic", features, names, seed, C=10, class_weight=None)


def name(estimator: Any, phrases: Sequence[str]) -> list[str]:
    return estimator.predict(_WORDS.transform(phrases)).tolist() if phrases else []
