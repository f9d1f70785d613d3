"""A vector for each post from the English post model: the mean of its tokens' last states."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from hashlib import sha256

import numpy as np
import torch

from classifiers.methods.interface import State
from classifiers.methods.neural.loop import read_all
from classifiers.posts.bundle import SHIPPED, Bundle
from classifiers.posts.encoders import Encoder
from classifiers.posts.network import Network, pack
from classifiers.posts.windows import Ints, Splitter


class EncoderVectors:
    """Keeps its own copy of the bundle's weights, so that a later post model leaves it whole."""

    def __init__(self, state: State) -> None:
        self.state = state
        bundle = Bundle("en", Encoder(**state["encoder"]), state["changes"].tobytes())
        self.width = bundle.encoder.shape().width
        self._version = bundle.version
        self._splitter = Splitter(bundle.encoder.file("tokenizer.json"))
        self._network = Network(bundle.encoder.shape(), bundle.weights()).eval()

    @classmethod
    def shipped(cls) -> "EncoderVectors":
        bundle = Bundle.load(SHIPPED / "en")
        return cls({"encoder": asdict(bundle.encoder), "changes": np.frombuffer(bundle.changes, np.uint8)})

    def read(self, texts: Sequence[str]) -> np.ndarray:
        posts = [self._splitter.inputs(tokens) for tokens in self._splitter.split(texts)]
        sums = iter(read_all(self._sums, [window for post in posts for window in post], 12, len))
        means = [sum(next(sums) for _ in post) / sum(map(len, post)) for post in posts]
        return np.array(means, np.float32).reshape(len(texts), self.width)

    def read_for_training(self, texts: Sequence[str]) -> np.ndarray:
        """Remembers the vectors, since each fold trains on most of the posts that the last one did."""
        known = _remembered(self._version)
        keys = [sha256(text.encode(errors="surrogatepass")).digest() for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        known.update(zip(new, self.read([*new.values()]), strict=True))
        return np.array([known[key] for key in keys], np.float32).reshape(len(texts), self.width)

    def _sums(self, windows: list[Ints]) -> list[np.ndarray]:
        batch = pack(windows, 8)
        with torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
            states = self._network.encode(batch).float().numpy()
        return [states[at : at + len(w)].sum(0) for at, w in zip(batch.offsets, windows, strict=True)]


@lru_cache(1)
def _remembered(version: str) -> dict[bytes, np.ndarray]:
    return {}
