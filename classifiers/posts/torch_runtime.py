"""The network on torch: in half precision on CUDA, and in full precision as the reference for fast paths."""

from collections.abc import Callable, Iterator, Sequence

import torch

from classifiers.posts.encoders import Shape, Weights
from classifiers.posts.network import Network, pack
from classifiers.posts.windows import Ints, Rows

_PADDING = 32
"""Coarse, so that a batch has few distinct lengths and launches few attention kernels."""


class TorchRuntime:
    def __init__(self, shape: Shape, weights: Weights, device: str, half: bool) -> None:
        self._device = device
        self._batch_tokens = 2048 if device == "cpu" else 65_536
        self._network = Network(shape, weights).eval().to(device, torch.float16 if half else torch.float32)

    @torch.inference_mode()
    def start(self, windows: Sequence[Ints]) -> Callable[[], list[Rows]]:
        """On CUDA this only queues the work, so the caller can tokenise the next posts meanwhile."""
        queued = []
        for indices in self._batches(windows):
            batch = pack([windows[index] for index in indices], _PADDING, self._device)
            rows = self._network(batch).float().to("cpu", non_blocking=True)
            queued.append((indices, batch.offsets, rows))
        copied = None if self._device == "cpu" else torch.cuda.current_stream(self._device).record_event()

        def finish() -> list[Rows]:
            if copied is not None:
                copied.synchronize()
            found = {}
            for indices, offsets, rows in queued:
                array = rows.numpy()
                for index, at in zip(indices, offsets, strict=True):
                    found[index] = array[at : at + len(windows[index])]
            return [found[index] for index in range(len(windows))]

        return finish

    def _batches(self, windows: Sequence[Ints]) -> Iterator[list[int]]:
        batch: list[int] = []
        tokens = 0
        for index in sorted(range(len(windows)), key=lambda index: len(windows[index])):
            size = len(windows[index]) + _PADDING
            if tokens + size > self._batch_tokens:
                yield batch
                batch, tokens = [], 0
            batch.append(index)
            tokens += size
        if batch:
            yield batch
