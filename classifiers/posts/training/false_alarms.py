"""Finds the harmless passages that a half-trained bundle takes for a crisis, so that it can learn from them.

They are mostly everyday sentences that sound like a veiled goodbye. A long post holds many such chances.
"""

from collections.abc import Sequence
from dataclasses import replace

from classifiers.posts.bundle import Bundle
from classifiers.posts.decode import sigmoid
from classifiers.posts.reader import Reader
from classifiers.posts.training.examples import Example, at_least, mentions_suicide

_CALM_FORUMS = ("none", "life", "adhd", "autism")
"""In these, a post that never mentions suicide or death is almost surely not about it."""
_PASSAGE = 1000
"""Characters: about one window."""
_WORRYING = 0.08


def false_alarms(bundle: Bundle, forums: Sequence[Example]) -> list[Example]:
    """Each has the words that misled the bundle as its `evidence`."""
    passages = [
        passage
        for post in forums
        if post.forum in _CALM_FORUMS and not mentions_suicide(post.text)
        for at in range(0, len(post.text), _PASSAGE)
        if (passage := post.text[at : at + _PASSAGE].strip())
    ]
    harmless = Example("", at_least("none"))
    return [
        replace(harmless, text=passage, evidence=reading.evidence)
        for passage, reading in zip(passages, Reader(bundle).read(passages), strict=True)
        if reading.evidence and sigmoid(reading.at_least[1]) >= _WORRYING
    ]
