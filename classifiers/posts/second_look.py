"""Reads the most worrying passage of a calm window again, alone.

Harmless text can drown a crisis sentence. It can also rightly explain one away, so both readings count.
"""

import numpy as np

from classifiers.posts.decode import evidence_tokens
from classifiers.posts.windows import Rows, Tokens

_HOPELESS, _SURE = -4.0, 1.0
"""Log-odds of "at least low". On dev, looking beyond them cost time and found no more crises."""


def doubtful_passage(
    tokens: Tokens, window: tuple[int, int], rows: Rows, odds: Rows, margin: int
) -> tuple[int, int] | None:
    """The evidence and `margin` tokens on each side, in whole words, unless that is most of the window."""
    low, high = window
    if not _HOPELESS < odds[0] < _SURE or high - low <= 4 * margin:
        return None
    first, last = evidence_tokens(tokens, low, rows[1:-1])
    start, end = max(first - margin, low), min(last + 1 + margin, high)
    while start > low and not tokens.breaks[start]:
        start -= 1
    while end < high and not tokens.breaks[end]:
        end += 1
    return (start, end) if 2 * (end - start) <= high - low else None


def reconsidered(odds: Rows, alone: Rows) -> Rows:
    """Up to halfway to the passage's own odds, and never down. It fades out, so rounding cannot flip it."""
    return odds + np.maximum(alone - odds, 0) * 0.5 * min(1 - odds[0] / _SURE, 1)
