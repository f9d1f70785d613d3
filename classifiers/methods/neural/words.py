"""Words with their places in the text, and the numbering of them that a network reads."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

PADDING = 0
UNKNOWN = 1

_WORD = regex.compile(r"\w+(?:['’]\w+)*|\S")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """A contraction is one word, and so is each mark of punctuation. Offsets count code points."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def fold(text: str) -> str:
    return text.lower().replace("’", "'")


def folded_words(text: str) -> list[str]:
    """The words in the spelling that a vocabulary holds, for a reader that needs no offsets."""
    return _WORD.findall(fold(text))


class Vocabulary:
    """Numbers words, or characters, from 2 upwards. `Vocabulary(old.words)` is a copy of `old`."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(self.words, UNKNOWN + 1)}

    @classmethod
    def count(cls, texts: Iterable[Iterable[str]], least: int = 2, most: int | None = None) -> "Vocabulary":
        """The `most` commonest words of those that are in `least` texts or more.

        A word that only one text uses may be a name, and a saved model should not carry it.
        """
        counts = Counter(word for text in texts for word in set(text))
        common = [word for word, count in counts.items() if count >= least]
        return cls(sorted(common, key=lambda word: (-counts[word], word))[:most])

    def __len__(self) -> int:
        """The rows of an embedding table, with those for `PADDING` and `UNKNOWN`."""
        return len(self.words) + UNKNOWN + 1

    def numbers(self, words: Iterable[str]) -> list[int]:
        return [self._numbers.get(word, UNKNOWN) for word in words]
