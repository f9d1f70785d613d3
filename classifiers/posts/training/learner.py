"""Adds the gradient of some posts to a network."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor
from torch.nn.functional import normalize

from classifiers.posts import channels
from classifiers.posts.bundle import Bundle
from classifiers.posts.network import Network, pack
from classifiers.posts.training.distil import Teachers, taught_losses
from classifiers.posts.training.examples import Example
from classifiers.posts.training.loss import WEIGHTS, post_losses
from classifiers.posts.windows import Ints, Splitter, Tokens

Posts = list[tuple[Example, Tokens]]


@dataclass(frozen=True, slots=True)
class Learner:
    network: Network
    splitter: Splitter
    device: str
    teachers: list[tuple[Network, float]]
    """Each with its share of the say."""
    anchor: tuple[Network, float] | None
    """The network to stay close to, and how firmly for each token."""
    nudge: float
    history: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def learn(self, posts: Posts, seed: int) -> None:
        inputs = self._inputs(posts)
        lengths = [len(window) for window in inputs]
        asked = self._inputs([post for post in posts if post[0].taught])
        answers = [[(rows, say) for rows in self._rows(net, asked)] for net, say in self.teachers if asked]
        first_rows = self._rows(self.anchor[0], inputs) if self.anchor else []

        def descend(nudges: Tensor | None) -> None:
            rows = self._rows(self.network, inputs, torch.Generator(self.device).manual_seed(seed), nudges)
            loss = self._loss(posts, rows, zip(*answers, strict=True))
            if self.anchor:
                loss = loss + self.anchor[1] * sum(lengths) * _drift(posts, rows, first_rows)
            loss.backward()

        shape = (sum(lengths), self.network.words.embedding_dim)
        probe = torch.zeros(shape, device=self.device, requires_grad=True) if self.nudge else None
        descend(probe)
        if probe is not None and probe.grad is not None:
            uphill = [normalize(slopes.ravel(), dim=0) for slopes in probe.grad.split(lengths)]
            descend(self.nudge * torch.cat(uphill).view(shape))

    def _inputs(self, posts: Posts) -> list[Ints]:
        return [window for _, tokens in posts for window in self.splitter.inputs(tokens)]

    def _rows(
        self,
        network: Network,
        inputs: list[Ints],
        dropout: torch.Generator | None = None,
        nudges: Tensor | None = None,
    ) -> list[Tensor]:
        """The network's rows for each window. `nudges` has a row for each token of `inputs`."""
        batch = pack(inputs, 8, self.device)
        places = torch.cat([torch.arange(len(w)) + at for at, w in zip(batch.offsets, inputs, strict=True)])
        if nudges is not None:
            padded = nudges.new_zeros(len(batch.ids), nudges.shape[1])
            batch = replace(batch, nudges=padded.index_put((places.to(self.device),), nudges))
        with torch.autocast(self.device, torch.bfloat16, enabled=_has_bfloat16(self.device)):
            rows = network(batch, dropout)
        return list(rows.float().cpu()[places].split([len(window) for window in inputs]))

    def _loss(self, posts: Posts, rows: list[Tensor], answers: Iterator[Teachers]) -> Tensor:
        """`answers` has an item for each window of the posts that are taught."""
        windows = iter(rows)
        terms = []
        for example, tokens in posts:
            own = [next(windows) for _ in tokens.windows]
            losses = post_losses(example, tokens, own)
            if example.taught:
                for (first, last), some in zip(tokens.windows, own, strict=True):
                    breaks = torch.from_numpy(tokens.breaks[first : last + 1])
                    losses += taught_losses(some, next(answers), breaks)
            for name, loss in losses:
                terms.append(loss * WEIGHTS[name] * example.weight)
                self.history[name].append(loss.item())
        return torch.stack(terms).sum() / 32


def fixed(bundle: Bundle, device: str, halved: bool = False) -> Network:
    """`halved` spares a large network the conversion of its weights at every step."""
    network = Network(bundle.encoder.shape(), bundle.weights()).to(device).eval().requires_grad_(False)
    return network.bfloat16() if halved and _has_bfloat16(device) else network


def _has_bfloat16(device: str) -> bool:
    """A processor without it would imitate it, many times more slowly than it does full precision."""
    able = torch.cpu.get_capabilities()
    return device == "cuda" or any(able[name] for name in able if name.endswith("bf16"))


def _drift(posts: Posts, rows: list[Tensor], first_rows: list[Tensor]) -> Tensor:
    """How far the rows have moved, leaving out the level, and the stressors of posts that teach them."""
    moves = []
    examples = (example for example, tokens in posts for _ in tokens.windows)
    for example, now, first in zip(examples, rows, first_rows, strict=True):
        held = torch.ones(channels.COUNT)
        held[channels.LEVEL] = held[channels.ATTENTION.start] = 0
        if example.stressors is not None:
            for part in (channels.INSIDE, channels.CATEGORY, channels.OPENS, channels.CLOSES):
                held[part] = 0
        moves.append((now - first) * held)
    return torch.cat(moves).square().mean()
