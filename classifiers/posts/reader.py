"""One bundle, loaded on the runtime that suits the machine."""

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Protocol

from classifiers.posts import lexicon
from classifiers.posts.bundle import Bundle
from classifiers.posts.decode import Reading, decode, level_odds
from classifiers.posts.encoders import ModelError, Shape, Weights
from classifiers.posts.overlap import Job, overlap
from classifiers.posts.results import is_close_call
from classifiers.posts.second_look import doubtful_passage, reconsidered
from classifiers.posts.windows import Ints, Rows, Splitter, Tokens, cutting_for

DEVICES = ("auto", "cpu", "cuda", "reference")
"""`cpu` and `cuda` are the fast paths. `reference` is full precision on the CPU."""


class Runtime(Protocol):
    def start(self, windows: Sequence[Ints]) -> Callable[[], list[Rows]]:
        """Sets the network running, and returns what waits for its rows."""


class Reader:
    def __init__(self, bundle: Bundle, device: str = "auto", threads: int | None = None) -> None:
        self._cutting = cutting_for(bundle.language)
        self._splitter = Splitter(bundle.encoder.file("tokenizer.json"), self._cutting)
        weights = bundle.weights()
        self._lexicons = {name: weights.pop(name) for name in lexicon.NAMES if name in weights}
        self._calibration = bundle.calibration
        self._runtime, self._exact = _runtimes(
            bundle.encoder.shape(), weights, resolve_device(device), threads or _cores()
        )

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return overlap(self.job(texts[at : at + 64]) for at in range(0, len(texts), 64))

    def job(self, texts: Sequence[str]) -> Job[Reading]:
        posts = self._splitter.split(texts)
        readings = yield from self._read(self._runtime, posts)
        if self._exact:
            close = [i for i, reading in enumerate(readings) if is_close_call(reading, self._calibration)]
            again = yield from self._read(self._exact, [posts[index] for index in close])
            for index, reading in zip(close, again, strict=True):
                readings[index] = reading
        return readings

    def _read(self, runtime: Runtime, posts: Sequence[Tokens]) -> Job[Reading]:
        windows = [(tokens, window) for tokens in posts for window in tokens.windows]
        rows = yield from _run(runtime, [self._splitter.input(tokens, *window) for tokens, window in windows])
        odds = [level_odds(some) for some in rows]
        passages = {
            at: self._splitter.input(tokens, *passage)
            for at, (tokens, window) in enumerate(windows)
            if (passage := doubtful_passage(tokens, window, rows[at], odds[at], self._cutting.margin))
        }
        second_rows = yield from _run(runtime, [*passages.values()])
        for at, alone in zip(passages, second_rows, strict=True):
            odds[at] = reconsidered(odds[at], level_odds(alone))
        edges = pairwise(accumulate((len(tokens.windows) for tokens in posts), initial=0))
        return [
            decode(tokens, rows[a:b], odds[a:b], self._lexicons)
            for tokens, (a, b) in zip(posts, edges, strict=True)
        ]


def _run(runtime: Runtime, windows: Sequence[Ints]) -> Job[Rows]:
    if not windows:
        return []
    wait = runtime.start(windows)
    yield
    return wait()


def resolve_device(device: str) -> str:
    if device not in DEVICES:
        raise ModelError(f"The device is one of {', '.join(DEVICES)}, not {device!r}.")
    if device == "auto":
        return "cuda" if _has_cuda() else "cpu"
    if device == "cuda" and not _has_cuda():
        raise ModelError("torch finds no CUDA device on this machine.")
    return device


def _has_cuda() -> bool:
    try:  # Importing torch takes seconds, which a machine without the driver is spared.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _runtimes(shape: Shape, weights: Weights, device: str, threads: int) -> tuple[Runtime, Runtime | None]:
    """The one that reads every post and, if that one is coarse, an exact one for close calls."""
    if device == "cpu":
        from classifiers.posts.onnx_runtime import OnnxRuntime

        return OnnxRuntime(shape, weights, threads), OnnxRuntime(shape, weights, threads, exact=True)
    from classifiers.posts.torch_runtime import TorchRuntime

    return TorchRuntime(shape, weights, "cuda" if device == "cuda" else "cpu", half=device == "cuda"), None
