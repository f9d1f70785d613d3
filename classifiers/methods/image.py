"""The image score: a pretrained vision backbone, fine-tuned on an operator's labelled images."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn import functional
from transformers import AutoConfig, AutoModelForImageClassification

from classifiers.datasets import DataError
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.neural import weights
from classifiers.methods.neural.loop import Schedule, device_of, fit, hold_out, read_all
from classifiers.posts.encoders import ModelError

MAX_PIXELS = 64_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
# Of ImageNet's colours, by which the backbones were trained.
_MEAN, _SPREAD = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
_HEAD_RATE = 20
"""The new head learns this many times as fast as the backbone."""


class ImageScore(Method):
    name, task = "image", tasks.IMAGES

    @dataclass(frozen=True)
    class Options:
        backbone: str = "microsoft/resnet-50"
        """A name on huggingface.co, or a folder, that transformers can make an image classifier of."""
        side: PositiveInt = 224
        epochs: PositiveInt = 8
        rate: PositiveFloat = 1e-4

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        for example in examples:  # So that a bad file fails now, and not in an hour.
            self._pixels(example.item)
        share = sum(example.label for example in examples) / len(examples)

        def loss(network: Any, batch: list[tasks.Example]) -> Tensor:
            pixels = torch.stack([self._pixels(example.item) for example in batch])
            if network.training:
                pixels = torch.where(torch.rand(len(batch), 1, 1, 1) < 0.5, pixels.flip(-1), pixels)
            logits = network(pixels.to(device_of(network))).logits
            labels = torch.tensor([int(example.label) for example in batch], device=logits.device)
            balance = logits.new_tensor([share, 1 - share])
            return functional.cross_entropy(logits, labels, balance, reduction="none").mean()

        self._network = fit(
            self._pretrained,
            loss,
            *hold_out(examples, lambda example: example.label, seed=self.seed),
            Schedule(self.options.epochs, 16, self.options.rate, decay=1e-3, warm_up=0.1, seed=self.seed),
            parameters=lambda network: [
                {"params": network.base_model.parameters()},
                {"params": network.classifier.parameters(), "lr": self.options.rate * _HEAD_RATE},
            ],
        )

    def predict(self, items: Sequence[Path | bytes]) -> list[float]:
        def read(batch: list[Path | bytes]) -> list[float]:
            pixels = torch.stack([self._pixels(item) for item in batch])
            return self._network(pixels).logits.softmax(1)[:, 1].tolist()

        return read_all(read, items, 16)

    def state(self) -> State:
        config = json.loads(self._network.config.to_json_string())
        return {"config": config, "weights": weights.arrays_of(self._network)}

    def restore(self, state: State) -> None:
        network = AutoModelForImageClassification.from_config(AutoConfig.for_model(**state["config"]))
        self._network = weights.restore(network, state["weights"])

    def _pretrained(self) -> Any:
        try:
            return AutoModelForImageClassification.from_pretrained(
                self.options.backbone, num_labels=2, ignore_mismatched_sizes=True, use_safetensors=True
            )
        except (OSError, ValueError) as error:
            raise ModelError(f"Could not load the backbone {self.options.backbone}: {error}") from error

    def _pixels(self, source: Path | bytes) -> Tensor:
        """The whole picture, squeezed into a square, since what matters may be at its edge."""
        name, size = source if isinstance(source, Path) else "The image", (self.options.side,) * 2
        try:
            with Image.open(
                source if isinstance(source, Path) else BytesIO(source), formats=_FORMATS
            ) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise DataError(f"{name} has over {MAX_PIXELS:,} pixels.")
                image.draft("RGB", size)
                square = ImageOps.exif_transpose(image).convert("RGB").resize(size)
        except (OSError, Image.DecompressionBombError) as error:
            raise DataError(f"{name} cannot be read as {', '.join(_FORMATS)}: {error}") from error
        return (torch.from_numpy(np.array(square)).permute(2, 0, 1) / 255 - _MEAN) / _SPREAD
