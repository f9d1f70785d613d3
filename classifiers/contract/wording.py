"""A text's sentences, and the words by which two texts count as the same."""

import re
import unicodedata

_SENTENCE = re.compile(r"\S(?:[^\n.!?…]|[.!?…](?![.!?…\"'”’)]{0,9}(?:\s|$)))*+[.!?…\"'”’)]*")
_ASIDE = re.compile(r"https?://\S+|(?<!\w)@\w+|['’]")
_WORD = re.compile(r"\w+|[\u2600-\u27bf\U0001f300-\U0001faff]")
"""An emoji can be a statement too."""
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_FILLER = frozenset(
    {"a", "an", "the", "just", "really", "so", "very", "please", "pls", "hi", "hey", "hello", "bump", "rt"}
    | {"edit", "repost", "hola", "muy", "tan"}
)
"""Words that change nothing in a statement of risk."""


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each."""
    return [(match.start(), match.start() + len(match[0].rstrip())) for match in _SENTENCE.finditer(text)]


def gist(text: str) -> tuple[str, ...]:
    """Without letter case, punctuation, links, handles or filler."""
    plain = _STRETCHED.sub(r"\1", _ASIDE.sub("", unicodedata.normalize("NFKC", text).casefold()))
    return tuple(word for word in _WORD.findall(plain) if word not in _FILLER)


def likeness(first: frozenset[object], second: frozenset[object]) -> float:
    """From 0 to 1."""
    shared = len(first & second)
    return shared / max(len(first) + len(second) - shared, 1)
