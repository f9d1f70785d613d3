"""Finds in a post the words that someone has selected or typed."""

from collections.abc import Mapping

import regex

from classifiers.contract import Field, Span
from triage.text.highlights import whole_characters

# Keyboards and phones disagree about these.
_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”') for mark in marks}


def selected(text: str, place: Span) -> Span | None:
    """Takes code points as a browser counts them, in whose page CRLF has become one. Trims white space."""
    start, end = _stored(text, place.start), _stored(text, place.end)
    words = text[start:end]
    start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
    return Span(place.field, *whole_characters(text, start, end)) if start < end else None


def _stored(text: str, offset: int) -> int:
    for pair in regex.finditer("\r\n", text):
        if pair.start() >= offset:
            break
        offset += 1
    return offset


def words_at(text: str, span: Span) -> str:
    """On one line, as a text box holds them."""
    return " ".join(text[span.start : span.end].split())


def typed(fields: Mapping[Field, str], words: str) -> list[Span]:
    """Every place that has these words, whatever their case and spacing. Whole words, if there are any."""
    parts = ("".join(_ALIKE.get(c) or regex.escape(c) for c in word) for word in words.split())
    pattern = r"\s+".join(parts)
    for each in (rf"(?<!\w){pattern}(?!\w)", pattern) if pattern else ():
        found = [
            Span(field, *whole_characters(text, *match.span()))
            for field, text in fields.items()
            for match in regex.finditer(each, text, regex.IGNORECASE)
        ]
        if found:
            return found
    return []
