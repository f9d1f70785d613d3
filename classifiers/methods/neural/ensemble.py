"""Averaged ensembles of networks that read a member: one for flagged, and one for urgent."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from classifiers.contract import Signal
from classifiers.methods.neural.loop import Schedule, fit, hold_out, read_all
from classifiers.methods.tasks import TARGETS, Example

Error = Callable[[Tensor], Tensor]
"""From a batch's logits to their cross-entropy with its labels, in which both classes weigh the same."""


class MemberNetwork(nn.Module):
    """Maps a list of members, in a form of its own, to two logits each."""

    centre: Tensor
    """The log-odds that count as an even chance."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(()))

    def log_odds(self, members: Sequence[Sized]) -> Tensor:
        return torch.tensor(read_all(lambda batch: self(batch).diff()[:, 0].tolist(), members, 16, len))


Network = TypeVar("Network", bound=MemberNetwork)
Member = TypeVar("Member", bound=Sized)


def target_labels(examples: Sequence[Example]) -> list[list[bool]]:
    return [[getattr(example.label, target) for example in examples] for target in TARGETS]


def fit_ensemble(
    build: Callable[[list[tuple[Member, bool]]], Network],
    members: Sequence[Member],
    labels: Sequence[bool],
    schedule: Schedule,
    size: int,
    loss: Callable[[Network, list[Member], list[bool], Error], Tensor] | None = None,
) -> list[Network]:
    """Each network holds out its own fifth of the members, and `build` is given the rest.

    Whatever `loss` a network learns by, it stops by the error of the logits that it will serve.
    """
    weights = torch.tensor(len(labels) / 2 / np.bincount(labels), dtype=torch.float32)

    def batch_loss(network: Network, batch: list[tuple[Member, bool]]) -> Tensor:
        given, wanted = [member for member, _ in batch], [label for _, label in batch]

        def error(logits: Tensor) -> Tensor:
            classes = torch.tensor(wanted, dtype=torch.long, device=logits.device)
            return functional.cross_entropy(logits, classes, weights.to(logits), reduction="none").mean()

        return loss(network, given, wanted, error) if loss and network.training else error(network(given))

    networks = []
    for seed in range(schedule.seed * size, (schedule.seed + 1) * size):
        learned, held = hold_out(list(zip(members, labels, strict=True)), lambda pair: pair[1], seed=seed)
        own = replace(schedule, seed=seed)
        networks.append(fit(partial(build, learned), batch_loss, learned, held, own, lambda p: len(p[0])))
        _centre(networks[-1], held)
    return networks


def _centre(network: MemberNetwork, held: Sequence[tuple[Any, bool]]) -> None:
    """Midway between the held-out classes. After so few steps, the last batches would set it otherwise."""
    odds = network.log_odds([member for member, _ in held])
    positive = torch.tensor([label for _, label in held])
    if positive.any() and not positive.all():
        network.centre.copy_((odds[positive].mean() + odds[~positive].mean()) / 2)


def signals(ensembles: Sequence[Sequence[MemberNetwork]], members: Sequence[Sized]) -> list[Signal]:
    """Each ensemble's mean probability."""
    chances = (
        torch.stack([(network.log_odds(members) - network.centre).sigmoid() for network in networks]).mean(0)
        for networks in ensembles
    )
    return list(map(Signal, *(column.tolist() for column in chances)))
