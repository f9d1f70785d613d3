"""The network in torch: a BERT encoder and one small head that fills every channel for every token.

Windows lie end to end in one flat tensor, so a batch of mixed lengths needs next to no padding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from classifiers.posts import channels
from classifiers.posts.encoders import Shape, Weights
from classifiers.posts.windows import Ints

_KEPT = 0.9


@dataclass(frozen=True, slots=True)
class Batch:
    ids: Tensor
    positions: Tensor
    real: Tensor
    """False for padding."""
    groups: list[tuple[int, int]]
    """The number of windows and their padded length, for each run of equal length."""
    offsets: list[int]
    """Where each window starts, in the order in which they were given."""
    nudges: Tensor | None = None
    """Added to each token's embedding. Only training gives any."""


def pack(windows: Sequence[Ints], multiple: int, device: str = "cpu") -> Batch:
    """Pads each window to a multiple, so that its padding never depends on its neighbours."""
    padded = [-(-len(window) // multiple) * multiple for window in windows]
    table = np.zeros((3, sum(padded)), np.int64)
    offsets = [0] * len(windows)
    at = 0
    for index in sorted(range(len(windows)), key=padded.__getitem__):
        offsets[index] = at
        place = slice(at, at + len(windows[index]))
        table[0, place], table[1, place], table[2, place] = windows[index], np.arange(len(windows[index])), 1
        at += padded[index]
    ids, positions, real = torch.from_numpy(table).to(device)
    groups = [(len(list(run)), length) for length, run in groupby(sorted(padded))]
    return Batch(ids, positions, real.bool(), groups, offsets)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.down_norm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, states: Tensor, masks: list[Tensor]) -> Tensor:
        groups = self.qkv(states).split([mask.numel() for mask in masks])
        attended = torch.cat([self._attend(group, mask) for group, mask in zip(groups, masks, strict=True)])
        states = self.mix_norm(states + self.mix(attended))
        return self.down_norm(states + self.down(functional.gelu(self.up(states))))

    def _attend(self, qkv: Tensor, mask: Tensor) -> Tensor:
        count, length = len(mask), mask.shape[-1]
        query, key, value = qkv.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4).contiguous()
        if qkv.is_cuda:
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
        else:  # In bfloat16 on a CPU, this trains four times faster than the fused kernel.
            attended = ((query * query.shape[-1] ** -0.5) @ key.mT).add_(mask).softmax(-1) @ value
        return attended.transpose(1, 2).reshape(count * length, -1)


class Network(nn.Module):
    def __init__(self, shape: Shape, weights: Weights) -> None:
        """The head starts at random if `weights` has none."""
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.from_numpy(weights["words.weight"]))
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.head_hidden = nn.Linear(shape.width, shape.width)
        self.head_out = nn.Linear(shape.width, channels.COUNT)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()}, strict=False)

    def encode(self, batch: Batch, dropout: torch.Generator | None = None) -> Tensor:
        states = self.norm(self.words(batch.ids) + self.positions(batch.positions))
        if batch.nudges is not None:
            states = states + batch.nudges
        if torch.is_autocast_enabled("cpu"):  # Otherwise every layer converts to and fro.
            states = states.bfloat16()
        states = self._thinned(states, dropout)
        padding = torch.where(batch.real, 0.0, -1e4).to(states.dtype)
        parts = padding.split([count * length for count, length in batch.groups])
        masks = [part.view(count, 1, 1, -1) for part, (count, _) in zip(parts, batch.groups, strict=True)]
        for layer in self.layers:
            states = layer(states, masks)
        return states

    def forward(self, batch: Batch, dropout: torch.Generator | None = None) -> Tensor:
        """Threads that train one network each bring their own `dropout`, so that a seed fixes the result."""
        states = self._thinned(self.encode(batch, dropout), dropout)
        return self.head_out(states + functional.gelu(self.head_hidden(states)))

    def _thinned(self, states: Tensor, dropout: torch.Generator | None) -> Tensor:
        if not self.training:
            return states
        return states * torch.empty_like(states).bernoulli_(_KEPT, generator=dropout) / _KEPT
