import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save

from classifiers.posts import channels
from classifiers.posts.bundle import SHIPPED, BadBundle, Bundle, Calibration, load_bundles
from classifiers.posts.soundness import open_sound


def zeros(*shape):
    return np.zeros(shape, np.float32)


HEAD = {
    "head_hidden.weight": zeros(32, 32),
    "head_hidden.bias": zeros(32),
    "head_out.weight": zeros(channels.COUNT, 32),
    "head_out.bias": zeros(channels.COUNT),
}
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@pytest.fixture
def bundle(tiny_encoder):
    return Bundle("en", tiny_encoder, save(HEAD))


def reopen(bundle):
    return open_sound(bundle.description(), bundle.changes)


def test_the_shipped_bundles_are_sound():
    for bundle in load_bundles(SHIPPED).values():
        assert reopen(bundle).version == bundle.version


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        (HEAD | {"head_out.bias": zeros(3)}, r"head_out.bias has the shape \(3,\)"),
        (HEAD | {"norm.bias": zeros(32) + np.nan}, "norm.bias holds NaN"),
        (HEAD | {"layers.0.up.weight": np.zeros((64, 32), np.int8)}, "wrong kind of number"),
        (HEAD | {"layers.9.up.bias": zeros(64)}, "named 'layers.9.up.bias'"),
        ({"head_out.bias": HEAD["head_out.bias"]}, "lacks the weight"),
    ],
)
def test_wrong_weights_are_refused_by_name(bundle, weights, reason):
    with pytest.raises(BadBundle, match=reason):
        reopen(replace(bundle, changes=save(weights)))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"changes": b"no safetensors"}, "weights cannot be read"),
        ({"language": "fr"}, "language 'fr'"),
        ({"calibration": Calibration(slope=float("nan"))}, "no usable slope"),
        ({"calibration": Calibration(shifts=(0, 0))}, "no usable shifts"),
        ({"calibration": Calibration(thresholds=(2, 1, 3))}, "out of order"),
    ],
)
def test_other_faults_are_refused_with_the_reason(bundle, fields, reason):
    with pytest.raises(BadBundle, match=reason):
        reopen(replace(bundle, **fields))


def test_an_unknown_encoder_is_refused_without_looking_for_it(bundle):
    with pytest.raises(BadBundle, match="Lantern does not know"):
        reopen(replace(bundle, encoder=replace(bundle.encoder, revision="another")))


def test_the_two_files_the_wrong_way_round_are_refused(bundle):
    with pytest.raises(BadBundle, match=r"bundle\.json cannot be read"):
        open_sound(bundle.changes, bundle.description())


@settings(max_examples=150)
@given(data=st.data(), value=json_values)
def test_any_value_in_the_description_is_taken_or_refused_with_a_reason(bundle, data, value):
    fields = json.loads(bundle.description())
    parent = data.draw(st.sampled_from([fields, fields["calibration"], fields["encoder"]]))
    parent[data.draw(st.sampled_from(sorted(parent)))] = value
    try:
        outcome = open_sound(json.dumps(fields).encode(), bundle.changes).version
    except BadBundle as error:
        outcome = str(error)
    assert outcome.startswith(("en-", "It"))
