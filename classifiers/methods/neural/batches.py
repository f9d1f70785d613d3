"""Groups examples into batches, and pads a batch to one length."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

_POOL = 20
"""Batches' worth of examples that are sorted by length together. More would make every epoch alike."""


class Padded(NamedTuple):
    values: Tensor
    """(sequences, places, …), with zeros after each sequence's end."""
    mask: Tensor
    """(sequences, places), false for padding."""


def pad(sequences: Sequence[Any], device: torch.device | str = "cpu") -> Padded:
    """Takes lists of numbers, or arrays or tensors with a row for each place.

    An empty sequence becomes one place of zeros, so that every layer has something to read.
    """
    rows = [torch.as_tensor(s, dtype=torch.long if isinstance(s, list) else None) for s in sequences]
    rows = [row if len(row) else row.new_zeros(1, *row.shape[1:]) for row in rows]
    values = pad_sequence(rows, batch_first=True)
    mask = torch.arange(values.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return Padded(values.to(device), mask.to(device))


def batches(lengths: Sequence[int], size: int, random: Random | None = None) -> list[list[int]]:
    """Each example's position once, with like lengths together. Shuffled if given `random`."""
    order = list(range(len(lengths)))
    if random:
        random.shuffle(order)
    found = []
    for pool in _runs(order, size * _POOL) if random else [order]:
        found += _runs(sorted(pool, key=lengths.__getitem__), size)
    if random:
        random.shuffle(found)
    return found


def _runs(positions: list[int], size: int) -> list[list[int]]:
    return [positions[at : at + size] for at in range(0, len(positions), size)]
