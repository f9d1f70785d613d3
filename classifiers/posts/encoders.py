"""The pretrained encoders that bundles are built on, and where their files are found."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

FILES = ("config.json", "tokenizer.json", "model.safetensors")

FOLDER_VARIABLE = "LANTERN_ENCODERS"
"""Names a folder that holds the encoders, for a machine without a network."""

Weights = dict[str, NDArray[np.float32]]

_LAYER_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "down_norm": ("output.LayerNorm",),
}


class ModelError(Exception):
    """A bundle or its encoder is missing or damaged."""


@dataclass(frozen=True, slots=True)
class Shape:
    layers: int
    width: int
    heads: int
    inner: int
    positions: int
    epsilon: float


@dataclass(frozen=True, slots=True)
class Encoder:
    """A BERT encoder on the Hugging Face hub, at one revision."""

    name: str
    revision: str

    def file(self, name: str) -> Path:
        """Asks the hub only for a file that is not on this machine yet."""
        if folder := os.environ.get(FOLDER_VARIABLE):
            path = Path(folder, self.name, name)
            if not path.is_file():
                raise ModelError(f"{path} is missing. Fill the folder with `classifiers download --to`.")
            return path
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(self.name, name, revision=self.revision), str):
            return Path(cached)
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # The hub's client raises its own, its HTTP library's and the system's.
            raise ModelError(f"Could not download {name} of {self.name}: {error}") from error

    def shape(self) -> Shape:
        config = json.loads(self.file("config.json").read_bytes())
        return Shape(
            layers=config["num_hidden_layers"],
            width=config["hidden_size"],
            heads=config["num_attention_heads"],
            inner=config["intermediate_size"],
            positions=config["max_position_embeddings"],
            epsilon=config["layer_norm_eps"],
        )

    def weights(self) -> Weights:
        """The pretrained weights, under the names that `Network` gives them."""
        with safe_open(self.file("model.safetensors"), "numpy") as file:
            get = file.get_tensor
            weights = {
                "words.weight": get("embeddings.word_embeddings.weight"),
                "positions.weight": get("embeddings.position_embeddings.weight")
                + get("embeddings.token_type_embeddings.weight")[0],
            }
            for kind in ("weight", "bias"):
                weights[f"norm.{kind}"] = get(f"embeddings.LayerNorm.{kind}")
                for layer in range(self.shape().layers):
                    for ours, theirs in _LAYER_PARTS.items():
                        parts = [get(f"encoder.layer.{layer}.{part}.{kind}") for part in theirs]
                        weights[f"layers.{layer}.{ours}.{kind}"] = np.concatenate(parts)
        return weights


ENCODERS = {
    "en": Encoder("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "es": Encoder(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
"""What a new bundle for each language starts from."""

TEACHER = Encoder("intfloat/e5-base-v2", "f52bf8ec8c7124536f0efb74aca902b2995e5bcd")
"""Eight times the English encoder, with the same tokens. Only training uses it."""
