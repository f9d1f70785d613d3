"""How wrong the network is about one post. `decode` reads the same channels in the same way."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from classifiers.contract import STRESSOR_CATEGORIES, About, Level
from classifiers.posts import channels
from classifiers.posts.training.augment import sentence_starts
from classifiers.posts.training.examples import Example
from classifiers.posts.windows import Ints, Tokens

WEIGHTS = {
    "level": 0.7, "about": 0.4, "other": 0.4, "distress": 0.3, "forum": 0.7,
    "evidence": 0.08, "attention": 0.15, "sentences": 0.12, "inside": 0.2, "category": 0.25, "bounds": 0.3,
}  # fmt: skip
_SMOOTHING = 0.02
"""Labels are sometimes wrong, and a network that may grow certain learns the wrong ones by heart."""

Losses = list[tuple[str, Tensor]]


def post_losses(example: Example, tokens: Tokens, windows: list[Tensor]) -> Losses:
    """`windows` holds the network's rows for each window, with those of its two end marks."""
    losses = _pooled_losses(example, windows)
    for (first, last), rows in zip(tokens.windows, windows, strict=True):
        starts, ends, rows = tokens.starts[first:last], tokens.ends[first:last], rows[1:-1]
        if first == last:
            continue
        if example.evidence and starts[0] <= example.evidence[0] and example.evidence[1] <= ends[-1]:
            covered = np.flatnonzero((ends > example.evidence[0]) & (starts < example.evidence[1]))
            if len(covered):
                losses += _evidence_losses(example, rows, covered[0], covered[-1])
        if example.cues:
            losses.append(("sentences", _sentence_loss(example, starts, rows)))
        if example.stressors is not None:
            spans = [
                (covered[0], covered[-1], category)
                for start, end, category in example.stressors
                if len(covered := np.flatnonzero((ends > start) & (starts < end)))
            ]
            losses += _stressor_losses(rows, spans, torch.from_numpy(tokens.breaks[first : last + 1]))
    return losses


def _binary(logits: Tensor, target: float) -> Tensor:
    """Each window is asked apart. One that says yes is enough, and for no, all must say no."""
    logit = logits.max() if target else logits.logsumexp(0)
    return functional.softplus(logit) - logit * min(max(target, _SMOOTHING / 10), 1 - _SMOOTHING)


def pool(windows: list[Tensor]) -> list[Tensor]:
    """For each of `channels.POOLED`, a row of logits for each window."""
    pooled = torch.stack([rows[:, channels.ATTENTION].softmax(0).T @ rows for rows in windows])
    return [pooled[:, i, part] for i, part in enumerate(channels.POOLED)]


def level_logits(level: Tensor) -> Tensor:
    """Each window's log-odds of at least low, at least moderate, and severe."""
    return torch.stack([level[:, rank:].logsumexp(1) - level[:, :rank].logsumexp(1) for rank in (1, 2, 3)], 1)


def _pooled_losses(example: Example, windows: list[Tensor]) -> Losses:
    level, about, other, distress, forum = pool(windows)
    odds = level_logits(level).T
    questions = [
        *(("level", logits, target) for logits, target in zip(odds, example.at_least, strict=True)),
        ("other", other[:, 0], example.other),
        ("distress", distress[:, 0], example.distress),
    ]
    losses = [(name, _binary(logits, target)) for name, logits, target in questions if target is not None]
    if example.about:
        telling = (odds[0].sigmoid() + other[:, 0].sigmoid() - about.softmax(1)[:, -1]).argmax()
        losses.append(("about", -about[telling].log_softmax(0)[list(About).index(example.about)]))
    if example.forum:
        shares = torch.stack([rows[:, channels.ATTENTION.stop - 1].logsumexp(0) for rows in windows])
        logits = shares.softmax(0) @ forum
        losses.append(("forum", -logits.log_softmax(0)[channels.FORUMS.index(example.forum)]))
    return losses


def _evidence_losses(example: Example, rows: Tensor, first: int, last: int) -> Losses:
    bounds = rows[:, channels.EVIDENCE].log_softmax(0)
    losses = [("evidence", -bounds[first, 0] - bounds[last, 1])]
    if example.at_least[0]:
        attention = rows[:, channels.ATTENTION.start].log_softmax(0)
        losses.append(("attention", -attention[first : last + 1].logsumexp(0)))
    return losses


def _sentence_loss(example: Example, starts: Ints, rows: Tensor) -> Tensor:
    """Each sentence, pooled alone, must give its own level. One post then teaches many times over."""
    sentence = np.searchsorted(sentence_starts(example.text), starts, side="right")
    ranks = np.zeros(sentence[-1] + 1, np.int64)
    for start, end, level in example.cues or ():
        ranks[sentence[(starts >= start) & (starts < end)]] = Level(level).rank
    present = np.unique(sentence)
    outside = torch.from_numpy(present[:, None] != sentence)
    attention = rows[:, channels.ATTENTION.start].masked_fill(outside, -torch.inf).softmax(1)
    logits, truth = attention @ rows[:, channels.LEVEL], torch.from_numpy(ranks[present])
    return functional.cross_entropy(logits, truth, reduction="sum", label_smoothing=_SMOOTHING / 2)


def _stressor_losses(rows: Tensor, spans: list[tuple[int, int, str]], breaks: Tensor) -> Losses:
    inside = torch.zeros(len(rows))
    losses = []
    extra = torch.arange(channels.MAX_SPAN)
    for first, last, category in spans:
        inside[first : last + 1] = 1
        logits = rows[first : last + 1, channels.CATEGORY].mean(0)
        losses.append(("category", -logits.log_softmax(0)[STRESSOR_CATEGORIES.index(category)]))
        if last - first < channels.MAX_SPAN and breaks[first] and breaks[last + 1]:
            # The true span competes with every span of whole words that overlaps it.
            low = max(0, first - channels.MAX_SPAN + 1)
            starts = torch.arange(low, last + 1)[:, None]
            ends = (starts + extra).clamp(max=len(rows) - 1)
            rivals = (starts + extra < len(rows)) & (ends >= first) & breaks[starts] & breaks[ends + 1]
            scores = rows[low : last + 1, channels.OPENS] + rows[:, channels.CLOSES][ends, extra]
            losses.append(("bounds", scores[rivals].logsumexp(0) - scores[first - low, last - first]))
    logits = rows[:, channels.INSIDE.start]
    return [*losses, ("inside", functional.binary_cross_entropy_with_logits(logits, inside, reduction="sum"))]
