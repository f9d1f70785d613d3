import json
from fractions import Fraction
from typing import get_args

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

from classifiers import methods
from classifiers.methods import classical, store
from classifiers.posts.encoders import ModelError


def test_every_classifier_learns_and_comes_back_the_same(tmp_path):
    features = np.random.default_rng(0).normal(size=(40, 2))
    labels = features[:, 0] > 0
    models = {name: classical.fit(name, features, labels) for name in get_args(classical.Classifier)}
    store.save(tmp_path, {}, {"models": models, "more": [features.T, np.float32(2)]})
    state = store.load(tmp_path)[1]
    for name, model in models.items():
        chances = classical.chances(state["models"][name], features)
        assert ((chances >= 0.5) == labels).mean() > 0.85
        np.testing.assert_array_equal(chances, classical.chances(model, features))
    np.testing.assert_array_equal(state["more"][0], features.T)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (store.WEIGHTS, "cut", "checksum"),
        (store.DESCRIPTION, "{", "not a readable"),
        (store.DESCRIPTION, json.dumps({"format": 2}), "format 2"),
        (store.STATE, "{}", "checksum"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(name, content, cause, tmp_path):
    store.save(tmp_path, {}, {"weights": np.ones(3)})
    (tmp_path / name).write_text(content)
    with pytest.raises(ModelError, match=cause):
        methods.load(tmp_path)


def test_an_estimator_that_carries_foreign_code_is_refused(tmp_path):
    store.save(tmp_path, {}, {"model": FunctionTransformer(Fraction)})
    with pytest.raises(ModelError, match=r"fractions\.Fraction"):
        store.load(tmp_path)


@pytest.mark.parametrize("name", methods.METHODS)
def test_every_variant_of_a_listed_method_can_be_made(name):
    for variant in methods.find(name).variants:
        assert methods.create(f"{name}:{variant}").name == name
