"""A member's emotions, parts of speech, words of the three-step theory, and words about suicide."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch.nn import functional

from classifiers.members.emotions import emotions
from classifiers.methods import lexicons, parts_of_speech
from classifiers.methods.empath_features import empath_shares, list_shares
from classifiers.methods.neural.cleaning import content_words
from classifiers.methods.neural.vectors import encoder_vectors, file_vectors
from classifiers.methods.neural.words import UNKNOWN, Vocabulary

SEEDS = ("gloom", "burden", "violence", "hurt", "shame")
"""They stand for the theory's steps (Klonsky and May 2015): before, during and after an attempt."""

_EMPATH_EMOTIONS = (
    *("anticipation", "contentment", "disgust", "nervousness", "optimism"),
    *("pride", "shame", "surprise", "sympathy", "trust"),
)
"""With the emotion model's seven, these make seventeen."""

_SUICIDE_LISTS = ("suicide", "means", "attempt", "self_injury")


def three_step_lists(members: Sequence[Sequence[str]], size: int, vectors: str) -> list[list[str]]:
    """For each of SEEDS, the words nearest to it among those that several of the members use."""
    used = Vocabulary.count(content_words("\n".join(texts)) for texts in members).words
    vocabulary = Vocabulary(dict.fromkeys([*SEEDS, *used]))
    table = encoder_vectors(vocabulary) if vectors == "encoder" else file_vectors(vocabulary, Path(vectors))
    table = functional.normalize(table[UNKNOWN + 1 :])
    nearest = (table[: len(SEEDS)] @ table.T).topk(min(size, len(table))).indices
    return [[vocabulary.words[number] for number in row] for row in nearest.tolist()]


def features(texts: Sequence[str], three_steps: Sequence[Sequence[str]]) -> np.ndarray:
    """Of one member's posts. Counts are shares of the words, or they would all measure length."""
    texts = texts or [""]
    whole = "\n".join(texts)
    words = [content_words(whole)]
    tags = parts_of_speech.tag_counts(whole)
    listed = dict(zip(lexicons.CATEGORIES, lexicons.shares([whole])[0], strict=True))
    parts = (
        emotions(texts).mean(0),
        empath_shares(words, _EMPATH_EMOTIONS)[0],
        tags / max(tags.sum(), 1),
        list_shares(words, list(map(frozenset, three_steps)))[0],
        np.array([listed[name] for name in _SUICIDE_LISTS]),
    )
    return np.sqrt(np.concatenate(parts))
