"""Cuts a post into the pieces that a page marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import regex

from triage.text.quotes import quoted_ranges

_CHARACTER = regex.compile(r"\X")
# The longest emoji is ten code points.
_LOOK_BACK = 32
_EVIDENCE, _QUOTE = "evidence", "quote"

Spans = Iterable[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    evidence: bool = False
    quoted: bool = False
    stressors: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """The categories of the stressors that end here."""


def pieces(text: str, field: str, evidence: Spans = (), stressors: Spans = ()) -> list[Piece]:
    """Pieces that join to the text. Spans may overlap, and never split an emoji or an accented letter."""
    spans = [*((s, _EVIDENCE) for s in evidence), *((s, s["category"]) for s in stressors)]
    marks = [
        (*whole_characters(text, s["start"], s["end"]), mark) for s, mark in spans if s["field"] == field
    ]
    marks += [(start, end, _QUOTE) for start, end in quoted_ranges(text) if field == "text"]
    starting, ending = defaultdict(list), defaultdict(list)
    for start, end, mark in marks:
        if start < end:
            starting[start].append(mark)
            ending[end].append(mark)

    result = []
    active: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *starting, *ending})):
        active = active - Counter(ending[start]) + Counter(starting[start])
        result.append(
            Piece(
                text[start:end],
                evidence=_EVIDENCE in active,
                quoted=_QUOTE in active,
                stressors=_categories(active),
                labels=_categories(ending[end]),
            )
        )
    return result


def excerpt(title: str, text: str, evidence: Spans = (), length: int = 140) -> str:
    """A line for the queue: the words around the first evidence, or else the opening."""
    first = next(iter(evidence), None)
    if first and first["field"] == "text":
        start = text.rfind(" ", 0, max(first["start"] - 20, 0)) + 1 if first["start"] > 40 else 0
        start = max(start, first["start"] - 60)
        source = ("…" if start else "") + text[start : start + 4 * length]
    else:
        source = f"{title[: 4 * length]} — {text[: 4 * length]}" if title else text[: 4 * length]
    line = " ".join(source.split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + "…"


def _categories(marks: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(marks) - {_EVIDENCE, _QUOTE}))


def whole_characters(text: str, start: int, end: int) -> tuple[int, int]:
    end = min(end, len(text))
    for character in _CHARACTER.finditer(text, max(start - _LOOK_BACK, 0)):
        if character.start() >= end:
            break
        if character.end() > start:
            start, end = min(start, character.start()), max(end, character.end())
    return start, end
