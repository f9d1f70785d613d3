"""Checks a bundle from outside before anything is scored with it."""

from dataclasses import asdict

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from classifiers.posts import channels, lexicon
from classifiers.posts.bundle import BadBundle, Bundle, Calibration
from classifiers.posts.encoders import ENCODERS

_HEAD = ("head_hidden.weight", "head_hidden.bias", "head_out.weight", "head_out.bias")


def open_sound(description: bytes, changes: bytes) -> Bundle:
    """Raises BadBundle with the reason. An unknown encoder is refused before anything could fetch it."""
    bundle = Bundle.parse(description, changes)
    if bundle.language not in list(ENCODERS):
        raise BadBundle(f"It is for the language {bundle.language!r}, which Lantern does not read.")
    if bundle.encoder not in ENCODERS.values():
        name, revision = bundle.encoder.name, bundle.encoder.revision
        raise BadBundle(f"It needs the encoder {name!r} at {revision!r}, which Lantern does not know.")
    if not all(isinstance(record, dict) for record in bundle.training):
        raise BadBundle("Its record of training cannot be read.")
    _check_calibration(bundle.calibration)
    _check_weights(bundle)
    return bundle


def _check_calibration(calibration: Calibration) -> None:
    usual = asdict(Calibration())
    for name, value in asdict(calibration).items():
        numbers = value if isinstance(value, list | tuple) else [value]
        all_numbers = all(type(number) in (int, float) and abs(number) < 1e6 for number in numbers)
        if not all_numbers or np.shape(value) != np.shape(usual[name]):
            raise BadBundle(f"Its calibration has no usable {name}.")
    low, moderate, severe = calibration.thresholds
    if calibration.slope <= 0 or not 0 < low <= moderate <= severe <= 3:
        raise BadBundle("Its calibration would put the levels out of order.")


def _check_weights(bundle: Bundle) -> None:
    try:
        changes = load(bundle.changes)
    except (SafetensorError, KeyError) as error:  # The second, for a kind of number that numpy lacks.
        raise BadBundle(f"Its weights cannot be read: {error}.") from error
    shapes = _shapes(bundle)
    for name, change in changes.items():
        if name not in shapes:
            raise BadBundle(f"It has a weight named {name!r}, which Lantern does not know.")
        if change.shape != shapes[name]:
            raise BadBundle(f"Its weight {name} has the shape {change.shape}, not {shapes[name]}.")
        if change.dtype not in ([np.int8] if f"{name}.scale" in changes else [np.float32, np.float16]):
            raise BadBundle(f"Its weight {name} holds the wrong kind of number, {change.dtype}.")
        if not np.isfinite(change).all():
            raise BadBundle(f"Its weight {name} holds NaN or infinity.")
    if missing := [name for name in _HEAD if name not in changes]:
        raise BadBundle(f"It lacks the weight {missing[0]}.")


def _shapes(bundle: Bundle) -> dict[str, tuple[int, ...]]:
    shapes = {name: weight.shape for name, weight in bundle.encoder.weights().items()}
    scales = {f"{name}.scale": (shape[0], 1) for name, shape in shapes.items() if len(shape) == 2}
    words, width = shapes["words.weight"]
    head = zip(_HEAD, [(width, width), (width,), (channels.COUNT, width), (channels.COUNT,)], strict=True)
    lexicons = {name: lexicon.shape(name, words) for name in lexicon.NAMES}
    return shapes | scales | dict(head) | lexicons
