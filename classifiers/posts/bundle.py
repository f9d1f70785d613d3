"""A trained model on disk: `bundle.json`, and `weights.safetensors` with what training changed."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from classifiers.posts.encoders import Encoder, ModelError, Weights

FORMAT = 1
SHIPPED = Path(__file__).parent / "bundles"


class BadBundle(ModelError):
    """The fault is in the bundle itself, so it would fail on every machine."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """What is chosen on dev data after training. Triples are for low, moderate and severe."""

    slope: float = 1.0
    shifts: tuple[float, ...] = (0.0, 0.0, 0.0)
    """With `slope`, turns the log-odds of "at least this level" into calibrated ones."""
    thresholds: tuple[float, ...] = (0.5, 1.5, 2.5)
    """The expected rank, from 0 for none to 3 for severe, at which each level starts."""
    other: tuple[float, ...] = (1.0, 0.0)
    distress: tuple[float, ...] = (1.0, 0.0)
    """A slope and a shift, as for `other`."""
    stressor_threshold: float = 0.4
    topic_blend: tuple[float, ...] = (1.0, 0.0)
    """How much the network and the lexicon each count."""


@dataclass(frozen=True, slots=True)
class Bundle:
    language: str
    encoder: Encoder
    changes: bytes = field(repr=False)
    """In safetensors format: each trained weight less its pretrained value. Matrices are 8-bit."""
    calibration: Calibration = Calibration()
    training: tuple[dict[str, Any], ...] = ()
    """A record of each training run that led to these weights."""

    @property
    def version(self) -> str:
        digest = hashlib.sha256(self.changes + json.dumps(asdict(self.calibration)).encode())
        return f"{self.language}-{digest.hexdigest()[:8]}"

    def weights(self) -> Weights:
        weights = self.encoder.weights()
        changes = load(self.changes)
        for name, change in changes.items():
            if not name.endswith(".scale"):
                scaled = change.astype(np.float32) * changes.get(f"{name}.scale", 1)
                weights[name] = weights.get(name, 0) + scaled
        return weights

    def description(self) -> bytes:
        """What `bundle.json` holds."""
        description = {
            "format": FORMAT,
            "language": self.language,
            "encoder": asdict(self.encoder),
            "sha256": hashlib.sha256(self.changes).hexdigest(),
            "calibration": asdict(self.calibration),
            "training": self.training,
        }
        return f"{json.dumps(description, indent=2)}\n".encode()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        files = {"weights.safetensors": self.changes, "bundle.json": self.description()}
        for name, content in files.items():
            (folder / f"{name}.part").write_bytes(content)
        for name in files:
            (folder / f"{name}.part").replace(folder / name)

    @classmethod
    def parse(cls, description: bytes, changes: bytes) -> "Bundle":
        """From the contents of the two files."""
        try:
            fields = json.loads(description)
            if fields["format"] != FORMAT:
                raise BadBundle(f"It is in bundle format {fields['format']!r}, not {FORMAT}.")
            if hashlib.sha256(changes).hexdigest() != fields["sha256"]:
                raise BadBundle("Its weights are damaged: their checksum is wrong.")
            return cls(
                fields["language"],
                Encoder(**fields["encoder"]),
                changes,
                Calibration(**fields["calibration"]),
                tuple(fields["training"]),
            )
        except KeyError as error:
            raise BadBundle(f"Its bundle.json has no {error}.") from error
        except (ValueError, TypeError, RecursionError) as error:
            raise BadBundle(f"Its bundle.json cannot be read: {error}.") from error

    @classmethod
    def load(cls, folder: Path) -> "Bundle":
        try:
            return cls.parse(
                (folder / "bundle.json").read_bytes(), (folder / "weights.safetensors").read_bytes()
            )
        except (OSError, BadBundle) as error:
            raise ModelError(f"{folder} is not a readable bundle. {error}") from error


def load_bundles(folder: Path) -> dict[str, Bundle]:
    """By language: the bundle in `folder`, or the bundles in its subfolders."""
    files = [*folder.glob("bundle.json")] or sorted(folder.glob("*/bundle.json"))
    if not files:
        raise ModelError(f"There is no bundle in {folder}.")
    bundles = {bundle.language: bundle for bundle in (Bundle.load(file.parent) for file in files)}
    if len(bundles) < len(files):
        raise ModelError(f"{folder} holds several bundles for one language.")
    return bundles


def encode_changes(trained: Weights, pretrained: Weights) -> bytes:
    """Fine-tuning moves a weight so little that 8 bits keep the move as well as 16 would keep the weight."""
    changes: dict[str, Any] = {}
    for name, weight in trained.items():
        change = weight - pretrained.get(name, 0)
        if not change.any():
            continue
        if change.ndim == 2 and name in pretrained:
            scale = np.maximum(np.abs(change).max(1, keepdims=True), 1e-12) / 127
            changes[name], changes[f"{name}.scale"] = np.rint(change / scale).astype(np.int8), scale
        else:
            changes[name] = change
    return save(changes)
