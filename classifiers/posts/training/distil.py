"""How far the network is from what its teachers say of a window.

Each answer is compared as `decode` reads it. The rows themselves cannot be, since two networks can give one
answer in very different numbers.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from classifiers.posts import channels
from classifiers.posts.training.loss import Losses, level_logits, pool

_SPAN_TOKENS = 4
"""About the length of a stressor. Its bounds and category are asked of each token, not once."""


Teachers = Sequence[tuple[Tensor, float]]
"""Each one's rows for a window, and its share of the say."""


def taught_losses(rows: Tensor, teachers: Teachers, breaks: Tensor) -> Losses:
    """`breaks` is where the window's words start and end."""
    ours = _answers(rows)
    theirs = [(_answers(some), share) for some, share in teachers]
    taught = {name: torch.stack([said[name] * share for said, share in theirs]).sum(0) for name in ours}
    losses = [
        (
            name,
            functional.binary_cross_entropy_with_logits(ours[name], taught[name].sigmoid(), reduction="sum"),
        )
        for name in ("level", "other", "distress", "inside")
    ]
    losses.append(("about", _cross_entropy(ours["about"], taught["about"])))
    if len(rows) <= 2:
        return losses
    inside = taught["inside"].sigmoid() / _SPAN_TOKENS
    has_evidence = 1 - taught["about"].softmax(0)[-1]
    return [
        *losses,
        ("evidence", has_evidence * _cross_entropy(ours["evidence"], taught["evidence"]).sum()),
        ("category", inside @ _cross_entropy(ours["category"], taught["category"])),
        ("bounds", _bounds_loss(ours["bounds"], taught["bounds"], inside, breaks)),
    ]


def _answers(rows: Tensor) -> dict[str, Tensor]:
    level, about, other, distress, _ = pool([rows])
    rows = rows[1:-1]
    return {
        "level": level_logits(level)[0],
        "about": about[0],
        "other": other,
        "distress": distress,
        "evidence": rows[:, channels.EVIDENCE].T,
        "inside": rows[:, channels.INSIDE.start],
        "category": rows[:, channels.CATEGORY],
        "bounds": rows[:, channels.OPENS] + rows[:, channels.CLOSES].gather(0, _lasts(len(rows))),
    }


def _cross_entropy(ours: Tensor, taught: Tensor) -> Tensor:
    return -(taught.softmax(-1) * ours.log_softmax(-1)).sum(-1)


def _lasts(tokens: int) -> Tensor:
    """The last token of each span, with a row for each first token and a column for each length."""
    return (torch.arange(tokens)[:, None] + torch.arange(channels.MAX_SPAN)).clamp(max=tokens - 1)


def _bounds_loss(ours: Tensor, taught: Tensor, inside: Tensor, breaks: Tensor) -> Tensor:
    """Each token of a stressor chooses among the spans of whole words that cover it."""
    lasts, firsts = _lasts(len(ours)), torch.arange(len(ours))[:, None]
    whole = (lasts - firsts == torch.arange(channels.MAX_SPAN)) & breaks[firsts] & breaks[lasts + 1]

    def on_token(claims: Tensor) -> Tensor:
        covering = claims.flip(1).cumsum(1).flip(1)
        return claims.new_zeros(len(claims)).index_add(0, lasts.ravel(), covering.ravel())

    claims = taught.double().exp() * whole
    totals = on_token(claims)
    weights = inside * (totals > 0)
    chosen = claims * (weights / (totals + 1e-100))[lasts].cumsum(1)
    rivals = (on_token(ours.double().exp() * whole) + 1e-100).log()
    return ((weights * rivals).sum() - (chosen * ours).sum()).float()
