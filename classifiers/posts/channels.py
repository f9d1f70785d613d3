"""The network gives every token one row of numbers. This names its columns."""

from itertools import accumulate, pairwise

from classifiers.contract import STRESSOR_CATEGORIES, TOPICS, About, Level

FORUMS = (*TOPICS, "life", "none")
"""What the topic head tells apart. Advice forums and ordinary forums both mean "no topic"."""

MAX_SPAN = 20
"""The most tokens in a stressor."""

MAX_EVIDENCE = 28
"""The most tokens in a piece of evidence."""

_WIDTHS = (5, len(Level), len(About), 1, 1, len(FORUMS), 2, 1, len(STRESSOR_CATEGORIES), MAX_SPAN, MAX_SPAN)
(
    ATTENTION,  # How much the token counts towards each of the next five, which are pooled over a window.
    LEVEL,
    ABOUT,
    OTHER,
    DISTRESS,
    FORUM,
    EVIDENCE,  # The evidence starts here; it ends here.
    INSIDE,  # The token is part of a stressor,
    CATEGORY,  # of this category.
    OPENS,  # A stressor of 1, 2, … tokens starts here.
    CLOSES,  # A stressor of 1, 2, … tokens ends here.
) = (slice(start, stop) for start, stop in pairwise(accumulate(_WIDTHS, initial=0)))

POOLED = (LEVEL, ABOUT, OTHER, DISTRESS, FORUM)
COUNT = sum(_WIDTHS)
