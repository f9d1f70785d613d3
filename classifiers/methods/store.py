"""A trained method on disk. Nothing in it is a pickle, so loading one runs no code of its own."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from classifiers.posts.encoders import ModelError

FORMAT = 1
DESCRIPTION, STATE, WEIGHTS, ESTIMATORS = (
    "method.json",
    "state.json",
    "weights.safetensors",
    "estimators.skops",
)

_TRUSTED = ("sklearn.", "numpy.dtype", "scipy.sparse.")
"""skops does not list the inner parts of every estimator, such as a forest's trees."""


def save(folder: Path, description: dict[str, Any], state: dict[str, Any]) -> None:
    arrays: dict[str, np.ndarray] = {}
    estimators: list[Any] = []

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray):
            arrays[str(len(arrays))] = value.copy(order="C")
            return {"$array": str(len(arrays) - 1)}
        if not type(value).__module__.startswith("sklearn."):
            raise TypeError(f"A state cannot hold a {type(value).__name__}.")
        estimators.append(value)
        return {"$estimator": len(estimators) - 1}

    files = {STATE: json.dumps(state, default=set_aside).encode() + b"\n"}
    files[WEIGHTS] = safetensors.numpy.save(arrays)
    if estimators:
        import skops.io

        files[ESTIMATORS] = skops.io.dumps(estimators)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    described = {"format": FORMAT, **description, "sha256": checksums}
    files[DESCRIPTION] = json.dumps(described, indent=2).encode() + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / f"{name}.part").write_bytes(content)
    for name in files:
        (folder / f"{name}.part").replace(folder / name)


def load(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The description and the state."""
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise ModelError(f"{folder} is in method format {description['format']}, not {FORMAT}.")
        files = {name: (folder / name).read_bytes() for name in description["sha256"]}
        for name, content in files.items():
            if hashlib.sha256(content).hexdigest() != description["sha256"][name]:
                raise ModelError(f"{folder / name} is damaged: its checksum is wrong.")
        parts = {"$array": safetensors.numpy.load(files[WEIGHTS])}
        if ESTIMATORS in files:
            parts["$estimator"] = _estimators(files[ESTIMATORS], folder)

        def put_back(value: dict[str, Any]) -> Any:
            return next((parts[kind][value[kind]] for kind in parts if kind in value), value)

        return description, json.loads(files[STATE], object_hook=put_back)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder} is not a readable trained method: {error!r}") from error


def version(folder: Path) -> str:
    """Changes whenever the model does."""
    description = json.loads((folder / DESCRIPTION).read_bytes())
    digest = hashlib.sha256(json.dumps([description["options"], description["sha256"]]).encode())
    return f"{description['method']}-{digest.hexdigest()[:8]}"


def _estimators(content: bytes, folder: Path) -> Any:
    import skops.io

    kinds = skops.io.get_untrusted_types(data=content)
    if foreign := [kind for kind in kinds if not kind.startswith(_TRUSTED)]:
        raise ModelError(f"{folder / ESTIMATORS} holds {foreign[0]}, which is no part of scikit-learn.")
    return skops.io.loads(content, trusted=kinds)
