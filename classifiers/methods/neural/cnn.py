"""The convolutional text encoder of Kim (2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from classifiers.methods.neural.words import PADDING


class TextCNN(nn.Module):
    """For each kernel size, the strongest match of each filter anywhere in the sequence.

    The caller applies the activation. For one that never falls, that equals applying it before pooling.
    """

    def __init__(self, width: int, filters: int, kernels: Sequence[int]) -> None:
        super().__init__()
        self.channels = nn.ModuleList(nn.Conv1d(width, filters, kernel) for kernel in kernels)
        self.width = filters * len(kernels)
        self._overhang = max(kernels) - 1

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """From (sequences, places, width) to (sequences, `self.width`). Padding changes nothing."""
        vectors = functional.pad(vectors * mask[..., None], (0, 0, 0, self._overhang))
        return torch.cat([_peaks(channel, vectors, mask)[0] for channel in self.channels], 1)

    def read_long(self, embedding: nn.Embedding, numbers: Tensor, mask: Tensor) -> Tensor:
        """The same of word numbers, where `PADDING` has a vector of zeros. Faster to train on long texts.

        Only the words under a filter's peak get a gradient, so only they are read again with one.
        """
        numbers = functional.pad(numbers, (0, self._overhang), value=PADDING)
        with torch.no_grad():
            vectors = embedding(numbers)
            peaks = [_peaks(channel, vectors, mask) for channel in self.channels]
        if not torch.is_grad_enabled():
            return torch.cat([heights for heights, _ in peaks], 1)
        found = []
        for channel, (_, places) in zip(self.channels, peaks, strict=True):
            weight = channel.get_parameter("weight").mT.contiguous()
            under = places[..., None] + torch.arange(weight.shape[1], device=places.device)
            words = embedding(numbers.gather(1, under.flatten(1))).unflatten(1, weight.shape[:2])
            found.append((words * weight).sum((2, 3)) + channel.get_parameter("bias"))
        return torch.cat(found, 1)


def _peaks(channel: nn.Module, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Heights and places. As an image of one row, the vectors need no copy, which is three times as fast."""
    weight, bias = channel.get_parameter("weight"), channel.get_parameter("bias")
    matches = functional.conv2d(vectors[:, None].permute(0, 3, 1, 2), weight[:, :, None], bias)
    matches = matches[..., : mask.shape[1]] + mask.to(matches.dtype).log()[:, None, None]
    heights, places = functional.max_pool2d(matches, (1, mask.shape[1]), return_indices=True)
    return heights.flatten(1), places.flatten(1)
