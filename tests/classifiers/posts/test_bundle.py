import json

import numpy as np
import pytest

from classifiers.posts.bundle import SHIPPED, Bundle, Calibration, encode_changes, load_bundles
from classifiers.posts.encoders import FOLDER_VARIABLE, ModelError


@pytest.fixture
def trained(tiny_encoder):
    random = np.random.default_rng(0)
    return {
        n: w + random.normal(0, 0.01, w.shape).astype(np.float32) for n, w in tiny_encoder.weights().items()
    }


@pytest.fixture
def folder(tiny_encoder, trained, tmp_path):
    Bundle("en", tiny_encoder, encode_changes(trained, tiny_encoder.weights())).save(tmp_path)
    return tmp_path


def test_saved_weights_come_back_almost_exactly(folder, trained):
    loaded = Bundle.load(folder).weights()
    assert max(np.abs(loaded[name] - weight).max() for name, weight in trained.items()) < 3e-4


def test_the_version_changes_with_the_weights_and_with_the_thresholds(tiny_encoder):
    stricter = Calibration(thresholds=(0.5, 1.5, 2.6))
    bundles = [
        Bundle("en", tiny_encoder, b"a"),
        Bundle("en", tiny_encoder, b"b"),
        Bundle("en", tiny_encoder, b"a", stricter),
    ]
    assert len({bundle.version for bundle in bundles}) == 3


def test_truncated_weights_are_refused(folder):
    weights = folder / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-10])
    with pytest.raises(ModelError, match="damaged"):
        Bundle.load(folder)


def test_another_format_is_refused(folder):
    description = folder / "bundle.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"format": 99}))
    with pytest.raises(ModelError, match="format 99"):
        Bundle.load(folder)


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(ModelError, match="no bundle"):
        load_bundles(tmp_path / "nothing")


def test_an_offline_folder_without_the_encoder_is_an_error_and_not_a_download(folder, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    with pytest.raises(ModelError, match="is missing"):
        Bundle.load(folder).weights()


def test_the_shipped_bundles_stay_small():
    sizes = {language: len(bundle.changes) for language, bundle in load_bundles(SHIPPED).items()}
    assert sizes.keys() == {"en", "es"}
    assert sizes["en"] <= 25e6
    assert sum(sizes.values()) <= 60e6
