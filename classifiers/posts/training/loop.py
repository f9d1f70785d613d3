"""Fine-tunes an encoder, or trains a bundle further."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import count
from random import Random
from statistics import fmean

import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn

from classifiers.posts.bundle import Bundle, encode_changes
from classifiers.posts.network import Network
from classifiers.posts.training.examples import Example
from classifiers.posts.training.lanes import deal, side_by_side
from classifiers.posts.training.learner import Learner, Posts, fixed
from classifiers.posts.training.mixture import Sources, mixture
from classifiers.posts.windows import Splitter, cutting_for

log = logging.getLogger(__name__)

_CHECKPOINT_STEPS = 250
_TEACHER_SAY = 0.7
"""The rest goes to the network as it started. On dev, the two together do better than either."""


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
    nudge: float = 0
    """Each window is learnt a second time, with its embeddings moved this far in the most misleading
    direction. That doubles the time, and keeps posts that are known by heart worth learning from."""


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

    teachers = [(teacher, _TEACHER_SAY), (start, 1 - _TEACHER_SAY)] if teacher else []
    learner = Learner(
        network,
        splitter,
        device,
        teachers=[(fixed(bundle, device, halved=True), say) for bundle, say in teachers],
        anchor=(fixed(start, device), recipe.anchor / recipe.step_tokens) if recipe.anchor else None,
        nudge=recipe.nudge,
    )
    began = time.monotonic()
    seeds = count(recipe.seed << 32)
    with side_by_side(device) as (pool, lanes):
        for step in range(1, recipe.steps + 1):
            posts = _take(examples, splitter, recipe.step_tokens)
            list(pool.map(learner.learn, deal(posts, lanes, lambda post: len(post[1].ids)), seeds))
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            memory = min(step / (step + 9), 1 - 8 / max(recipe.steps, 8))
            get_ema_multi_avg_fn(memory)(list(average.values()), list(trained.values()), step)
            if step % 50 == 0:
                losses = sorted(learner.history.items())
                means = " ".join(f"{name} {fmean(values):.3f}" for name, values in losses)
                log.info("step %d of %d, %.0f s: %s", step, recipe.steps, time.monotonic() - began, means)
                learner.history.clear()
            if checkpoint and step % _CHECKPOINT_STEPS == 0:
                checkpoint(snapshot(step))
            progress(step)
    return snapshot(recipe.steps)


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
