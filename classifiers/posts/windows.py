"""Turns a text into tokens, and cuts those into overlapping windows that the encoder can read."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from classifiers.posts.disguises import in_latin, see_through


class Cutting(NamedTuple):
    """In tokens."""

    window: int
    """The most in a window, without the two that mark its ends."""
    min_overlap: int
    max_overlap: int
    search: int
    """How far a cut may move to fall between sentences."""
    margin: int
    """What is kept on each side of a passage that gets a second look."""


LONG, SHORT = Cutting(254, 12, 40, 48, 14), Cutting(64, 6, 14, 20, 5)

_SURROGATE = re.compile("[\ud800-\udfff]")
_SENTENCE_END = re.compile(r"[.!?…]\s|\n")
_IN_WORD = np.array([chr(code).isalnum() or chr(code) in "'’" for code in range(0x2100)] + [False])

Ints = NDArray[np.int64]
Rows = NDArray[np.float32]
"""What the network makes of a window: a row of channels for each token and end mark."""


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's tokens. `starts` and `ends` count code points, and `windows` count tokens."""

    ids: Ints
    starts: Ints
    ends: Ints
    breaks: NDArray[np.bool_]
    """For each token, and for the end of the text: whether the place before it is outside any word."""
    windows: list[tuple[int, int]]


def cutting_for(language: str) -> Cutting:
    """The Spanish model loses a crisis sentence in a long window, even when it is trained on them."""
    return SHORT if language == "es" else LONG


class Splitter:
    def __init__(self, tokenizer_file: Path, cutting: Cutting = LONG) -> None:
        self._cutting = cutting
        self._tokenizer = tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A post that spells out "[SEP]" must not steer the encoder.
        tokenizer.encode_special_tokens = True
        see_through(tokenizer)
        self._first, self._last = (np.array([mark]) for mark in tokenizer.encode("").ids)

    def split(self, texts: Sequence[str]) -> list[Tokens]:
        texts = [in_latin(_SURROGATE.sub("\ufffd", text)) for text in texts]
        encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False)
        return [
            _tokens(text, e.ids, e.offsets, self._cutting) for text, e in zip(texts, encodings, strict=True)
        ]

    def inputs(self, tokens: Tokens) -> list[Ints]:
        """What the encoder reads for each window."""
        return [self.input(tokens, *window) for window in tokens.windows]

    def input(self, tokens: Tokens, start: int, end: int) -> Ints:
        return np.concatenate([self._first, tokens.ids[start:end], self._last])


def _tokens(text: str, ids: list[int], offsets: list[tuple[int, int]], cutting: Cutting) -> Tokens:
    starts, ends = np.fromiter(chain.from_iterable(offsets), np.int64, 2 * len(ids)).reshape(-1, 2).T
    codes = np.frombuffer(f"{text} ".encode("utf-32-le"), np.uint32)
    # SentencePiece counts the space before a word as part of it.
    starts = np.minimum(starts + (codes[starts] <= ord(" ")), ends)
    in_word = _IN_WORD.take(codes, mode="clip")
    breaks = np.ones(len(ids) + 1, bool)
    breaks[1:-1] = ~(in_word[starts[1:]] & in_word[starts[1:] - 1])
    if len(ids) <= cutting.window:
        return Tokens(np.array(ids, np.int64), starts, ends, breaks, [(0, len(ids))])
    sentences = np.searchsorted(starts, [match.end() for match in _SENTENCE_END.finditer(text)])
    return Tokens(np.array(ids, np.int64), starts, ends, breaks, cut(len(ids), sentences, cutting))


def cut(count: int, sentences: Ints, cutting: Cutting) -> list[tuple[int, int]]:
    """Windows of about equal size over `count` tokens, cut where `sentences` start if one is near.

    Neighbours overlap, so that a phrase at a cut is whole in one of them.
    """

    def last_sentence(low: int, high: int, default: int) -> int:
        index = np.searchsorted(sentences, high, side="right") - 1
        return int(sentences[index]) if index >= 0 and sentences[index] >= low else default

    window, min_overlap, max_overlap, search, _ = cutting
    windows = []
    start = 0
    while (left := count - start) > window:
        share = left // math.ceil(left / (window - min_overlap))
        limit = start + min(window, share + search // 2)
        end = last_sentence(limit - search, limit, limit)
        windows.append((start, end))
        start = last_sentence(end - max_overlap, end - min_overlap, end - 2 * min_overlap)
    return [*windows, (start, count)]
