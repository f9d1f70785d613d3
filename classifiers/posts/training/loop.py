"""Fine-tunes an encoder, or trains a bundle further."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import count
from random import Random
from statistics import fmean

import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn

from classifiers.posts import channels
from classifiers.posts.bundle import Bundle, encode_changes
from classifiers.posts.network import Network, pack
from classifiers.posts.training.distil import Teachers, taught_losses
from classifiers.posts.training.examples import Example
from classifiers.posts.training.lanes import deal, side_by_side
from classifiers.posts.training.loss import WEIGHTS, post_losses
from classifiers.posts.training.mixture import Sources, mixture
from classifiers.posts.windows import Ints, Splitter, Tokens, cutting_for

log = logging.getLogger(__name__)

_CHECKPOINT_STEPS = 250
_TEACHER_SAY = 0.7
"""The rest goes to the network as it started. On dev, the two together do better than either."""

Posts = list[tuple[Example, Tokens]]


@dataclass(frozen=True, slots=True)
class Recipe:
    shares: Mapping[str, float]
    """How much of the text comes from each source."""
    steps: int
    rate: float
    frozen_layers: int = 0
    step_tokens: int = 3000
    seed: int = 0
    anchor: float = 0
    """How firmly the network is held to what it said at the start, in all that it is not being taught."""


def fit(
    start: Bundle,
    sources: Sources,
    recipe: Recipe,
    checkpoint: Callable[[Bundle], None] | None = None,
    progress: Callable[[int], None] = lambda step: None,
    teacher: Bundle | None = None,
) -> Bundle:
    """Returns a running average of the weights, which does better on new posts than the last ones.

    A `teacher` must have the same tokens as `start`.
    """
    torch.manual_seed(recipe.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Network(start.encoder.shape(), start.weights()).to(device)
    first = _fixed(start, device) if recipe.anchor else None
    teachers = [(teacher, _TEACHER_SAY), (start, 1 - _TEACHER_SAY)] if teacher else []
    panel = [(_fixed(bundle, device, halved=True), say) for bundle, say in teachers]
    if recipe.frozen_layers:
        for module in (network.positions, network.norm, *network.layers[: recipe.frozen_layers]):
            module.requires_grad_(False)
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    average = {name: weight.detach().clone() for name, weight in trained.items()}
    optimizer = torch.optim.AdamW(
        [
            {"params": [weight], "lr": recipe.rate * _pace(name, len(network.layers))}
            for name, weight in trained.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    warm_up = min(100, recipe.steps / 10)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1, 0.05 + 1.4 * (1 - step / recipe.steps))
    )
    splitter = Splitter(start.encoder.file("tokenizer.json"), cutting_for(start.language))
    examples = mixture(sources, recipe.shares, Random(recipe.seed))

    def snapshot(steps: int) -> Bundle:
        weights = {name: value.cpu().numpy() for name, value in (network.state_dict() | average).items()}
        del weights["words.weight"]
        posts = {name: len(examples) for name, examples in sources.items()}
        record = {**asdict(recipe), "steps": steps, "posts": posts}
        changes = encode_changes(weights, start.encoder.weights())
        return replace(start, changes=changes, training=(*start.training, record))

    history: dict[str, list[float]] = defaultdict(list)

    def learn(posts: Posts, seed: int) -> None:
        inputs = [window for _, tokens in posts for window in splitter.inputs(tokens)]
        rows = _rows(network, inputs, device, torch.Generator(device).manual_seed(seed))
        asked = [window for example, tokens in posts if example.taught for window in splitter.inputs(tokens)]
        answers = [[(some, say) for some in _rows(net, asked, device)] for net, say in panel if asked]
        loss = _loss(posts, rows, zip(*answers, strict=True), history)
        if first:
            drift = _drift(posts, rows, _rows(first, inputs, device))
            loss = loss + recipe.anchor * drift * sum(map(len, inputs)) / recipe.step_tokens
        loss.backward()

    began = time.monotonic()
    seeds = count(recipe.seed << 32)
    with side_by_side(device) as (pool, lanes):
        for step in range(1, recipe.steps + 1):
            posts = _take(examples, splitter, recipe.step_tokens)
            list(pool.map(learn, deal(posts, lanes, lambda post: len(post[1].ids)), seeds))
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            memory = min(step / (step + 9), 1 - 8 / max(recipe.steps, 8))
            get_ema_multi_avg_fn(memory)(list(average.values()), list(trained.values()), step)
            if step % 50 == 0:
                means = " ".join(f"{name} {fmean(values):.3f}" for name, values in sorted(history.items()))
                log.info("step %d of %d, %.0f s: %s", step, recipe.steps, time.monotonic() - began, means)
                history.clear()
            if checkpoint and step % _CHECKPOINT_STEPS == 0:
                checkpoint(snapshot(step))
            progress(step)
    return snapshot(recipe.steps)


def _fixed(bundle: Bundle, device: str, halved: bool = False) -> Network:
    """`halved` spares a large network the conversion of its weights at every step."""
    network = Network(bundle.encoder.shape(), bundle.weights()).to(device).eval().requires_grad_(False)
    return network.bfloat16() if halved and _has_bfloat16(device) else network


def _pace(name: str, layers: int) -> float:
    """The new head learns fastest, and the layers nearest the words slowest."""
    if name.startswith("head"):
        return 5
    depth = int(name.split(".")[1]) + 1 if name.startswith("layers") else 0
    return 0.4 + 0.6 * depth / layers


def _take(examples: Iterator[Example], splitter: Splitter, budget: int) -> Posts:
    posts = []
    while budget > 0:
        example = next(examples)
        [tokens] = splitter.split([example.text])
        posts.append((example, tokens))
        budget -= len(tokens.ids) + 2
    return posts


def _rows(
    network: Network, inputs: list[Ints], device: str, dropout: torch.Generator | None = None
) -> list[torch.Tensor]:
    """The network's rows for each window."""
    batch = pack(inputs, 8, device)
    with torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device)):
        rows = network(batch, dropout)
    places = torch.cat([torch.arange(len(w)) + at for at, w in zip(batch.offsets, inputs, strict=True)])
    return list(rows.float().cpu()[places].split([len(window) for window in inputs]))


def _has_bfloat16(device: str) -> bool:
    """A processor without it would imitate it, many times more slowly than it does full precision."""
    able = torch.cpu.get_capabilities()
    return device == "cuda" or any(able[name] for name in able if name.endswith("bf16"))


def _loss(
    posts: Posts, rows: list[torch.Tensor], answers: Iterator[Teachers], history: dict[str, list[float]]
) -> torch.Tensor:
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
            history[name].append(loss.item())
    return torch.stack(terms).sum() / 32


def _drift(posts: Posts, rows: list[torch.Tensor], first_rows: list[torch.Tensor]) -> torch.Tensor:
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
