"""Open word lists, for function words and suicide's risk factors, and sentiment."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from classifiers.contract.wording import sentences
from classifiers.members.ngrams import words

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_SENTENCE = 1000
"""VADER's time grows with the square of a text's length."""

CATEGORIES = tuple(_LISTS)


def shares(texts: Sequence[str]) -> np.ndarray:
    """For each text, its terms in each of CATEGORIES, over its words."""
    found = np.zeros((len(texts), len(CATEGORIES)))
    for row, text in zip(found, texts, strict=True):
        plain = words(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
        for word, count in Counter(plain).items():
            for column in _columns(word):
                row[column] += count
        for size in (2, 3):
            for phrase in filter(
                _terms().__contains__, map(" ".join, zip(*(plain[n:] for n in range(size)), strict=False))
            ):
                row[_terms()[phrase]] += 1
        row /= max(len(plain), 1)
    return found


def sentiment(texts: Sequence[str]) -> np.ndarray:
    """From -1 to 1: the mean over a text's sentences, by VADER (Hutto and Gilbert 2014). English only."""

    def polarity(text: str) -> float:
        parts = [text[start:end][:_LONGEST_SENTENCE] for start, end in sentences(text)]
        return sum(_vader().polarity_scores(part)["compound"] for part in parts) / max(len(parts), 1)

    return np.array([polarity(text) for text in texts])


@cache
def _terms() -> dict[str, list[int]]:
    terms = defaultdict(list)
    for column, listed in enumerate(_LISTS.values()):
        for term in listed.split(", "):
            terms[term].append(column)
    return dict(terms)


@lru_cache(100_000)
def _columns(word: str) -> frozenset[int]:
    forms = (word, *(f"{word[:end]}*" for end in range(1, min(len(word), 20) + 1)))
    return frozenset(column for form in forms for column in _terms().get(form, ()))


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
