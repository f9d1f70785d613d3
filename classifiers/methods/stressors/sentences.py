"""Cuts a post into sentences, which stand in for tweets, and converts between spans and words' tags."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import pairwise

from classifiers.methods.neural.words import Word, split_words

LONGEST = 60
"""Words. Text that runs on without a stop is cut here."""

Sentence = list[Word]
Place = tuple[int, int]


class Tag(IntEnum):
    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2


def split_sentences(text: str) -> list[Sentence]:
    words = split_words(text)
    sentences = [words[:1]] if words else []
    for last, word in pairwise(words):
        gap = text[last.end : word.start]
        if "\n" in gap or (gap and last.text in ".!?") or len(sentences[-1]) == LONGEST:
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def to_tags(sentence: Sentence, places: Iterable[Place]) -> list[int]:
    """Every word that a span touches is in it. Of spans that overlap, the earlier keeps the shared words."""
    tags: list[int] = [Tag.OUTSIDE] * len(sentence)
    for start, end in sorted(places):
        touched = [at for at, word in enumerate(sentence) if word.start < end and start < word.end]
        for order, at in enumerate(at for at in touched if tags[at] == Tag.OUTSIDE):
            tags[at] = Tag.INSIDE if order else Tag.BEGIN
    return tags


def to_places(sentence: Sentence, tags: Sequence[int]) -> list[Place]:
    places: list[Place] = []
    for word, (last, tag) in zip(sentence, pairwise([Tag.OUTSIDE, *tags]), strict=True):
        if tag == Tag.INSIDE and last != Tag.OUTSIDE:
            places[-1] = (places[-1][0], word.end)
        elif tag != Tag.OUTSIDE:
            places.append((word.start, word.end))
    return places
