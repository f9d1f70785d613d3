"""The convolutional text encoder of Kim (2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


class TextCNN(nn.Module):
    """For each kernel size, the strongest match of each filter anywhere in the sequence.

    The caller applies the activation. For one that never falls, that equals applying it before pooling.
    """

    def __init__(self, width: int, filters: int, kernels: Sequence[int]) -> None:
        super().__init__()
        self.channels = nn.ModuleList(nn.Conv1d(width, filters, kernel) for kernel in kernels)
        self.width = filters * len(kernels)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """From (sequences, places, width) to (sequences, `self.width`). Padding changes nothing."""
        vectors = vectors * mask[..., None]
        return torch.cat([_pool(channel, vectors, mask) for channel in self.channels], 1)


def _pool(channel: nn.Module, vectors: Tensor, mask: Tensor) -> Tensor:
    assert isinstance(channel, nn.Conv1d)
    padded = functional.pad(vectors, (0, 0, 0, channel.kernel_size[0] - 1))
    return channel(padded.mT).masked_fill(~mask[:, None], -torch.inf).max(2).values
