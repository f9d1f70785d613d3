"""One seeded training loop with early stopping, and the batched reading that follows it."""

import logging
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from classifiers.datasets import DataError
from classifiers.methods.neural.batches import batches
from classifiers.posts.encoders import ModelError

log = logging.getLogger(__name__)

Example = TypeVar("Example")
Network = TypeVar("Network", bound=nn.Module)
Output = TypeVar("Output")


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int = 10
    batch: int = 32
    rate: float = 1e-3
    decay: float = 0.0
    """AdamW's weight decay."""
    patience: int = 3
    """Training stops after this many epochs in a row that do not lower the held-out loss."""
    slow_after: int | None = None
    """After this many such epochs, the rate falls to a tenth."""
    warm_up: float | None = None
    """For fine-tuning: the share of steps over which the rate rises, before it falls steadily to zero."""
    clip: float | None = 5.0
    bfloat16: bool = False
    """Faster for wide layers on a GPU or a recent CPU, and much slower on an old CPU."""
    seed: int = 0


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def hold_out(
    examples: Sequence[Example],
    label: Callable[[Example], Hashable] = lambda _: None,
    share: float = 0.2,
    seed: int = 0,
) -> tuple[list[Example], list[Example]]:
    """Splits training data into a part to learn from and a part to stop by, with each label in proportion."""
    groups: dict[Hashable, list[Example]] = {}
    for example in Random(seed).sample(list(examples), len(examples)):
        groups.setdefault(label(example), []).append(example)
    learned, held = [], []
    for group in groups.values():
        count = min(math.ceil(len(group) * share), len(group) - 1)
        held += group[:count]
        learned += group[count:]
    return learned, held


def fit(
    build: Callable[[], Network],
    loss: Callable[[Network, list[Example]], Tensor],
    examples: Sequence[Example],
    held_out: Sequence[Example],
    schedule: Schedule,
    length: Callable[[Example], int] = lambda _: 0,
    parameters: Callable[[Network], Iterable[Any]] = nn.Module.parameters,
) -> Network:
    """Trains on CUDA if there is one, and returns the network of the best epoch, on the CPU, ready to read.

    `build` is called once the seed is set. `loss` gives a batch's mean loss, and puts its inputs on
    `device_of(network)`. `parameters` may give the optimiser's groups, each with its own `lr`.
    """
    if not examples or not held_out:
        raise DataError("There are too few examples to learn from some and hold others out.")
    torch.manual_seed(schedule.seed)
    random = Random(schedule.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = build().to(device)
    optimizer = torch.optim.AdamW(parameters(network), schedule.rate, weight_decay=schedule.decay, fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    lengths, held_lengths = [length(example) for example in examples], [length(e) for e in held_out]

    def batch_loss(source: Sequence[Example], positions: list[int]) -> Tensor:
        with torch.autocast(device, torch.bfloat16, enabled=schedule.bfloat16):
            return loss(network, [source[position] for position in positions])

    best, lowest, stale, slowed = None, math.inf, 0, 1.0
    for epoch in range(schedule.epochs):
        network.train()
        steps = batches(lengths, schedule.batch, random)
        for step, positions in enumerate(steps):
            pace = slowed * _pace(schedule, (epoch + (step + 0.5) / len(steps)) / schedule.epochs)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * pace
            batch_loss(examples, positions).backward()
            if schedule.clip:
                nn.utils.clip_grad_norm_(network.parameters(), schedule.clip)
            optimizer.step()
            optimizer.zero_grad()
        network.eval()
        with torch.no_grad():
            parts = [batch_loss(held_out, b).item() * len(b) for b in batches(held_lengths, schedule.batch)]
        held_loss = sum(parts) / len(held_out)
        log.info("epoch %d of %d: held-out loss %.4f", epoch + 1, schedule.epochs, held_loss)
        if held_loss < lowest:
            best = {name: weight.to("cpu", copy=True) for name, weight in network.state_dict().items()}
            lowest, stale = held_loss, 0
        elif (stale := stale + 1) >= schedule.patience:
            break
        elif stale == schedule.slow_after:
            slowed /= 10
    if best is None:
        raise ModelError("Training gave no usable network: no epoch ended with a finite loss.")
    network.cpu().load_state_dict(best)
    return network.eval()


def _pace(schedule: Schedule, done: float) -> float:
    if not schedule.warm_up:
        return 1.0
    return done / schedule.warm_up if done < schedule.warm_up else (1 - done) / (1 - schedule.warm_up)


@torch.inference_mode()
def read_all(
    read: Callable[[list[Example]], Iterable[Output]],
    examples: Sequence[Example],
    size: int = 32,
    length: Callable[[Example], int] = lambda _: 0,
) -> list[Output]:
    """What `read` gives for each example, in the examples' order, computed in batches of like length."""
    found: dict[int, Output] = {}
    for positions in batches([length(example) for example in examples], size):
        found.update(zip(positions, read([examples[position] for position in positions]), strict=True))
    return [found[position] for position in range(len(examples))]
