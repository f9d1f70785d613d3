"""Finds the parts of a post that are someone else's words."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

REMOVED = "[…]"
"""Stands where a quote was taken out. It has no words, so it never sways a score."""

_TAG = re.compile(r"\[quote(?:[= ](?P<source>[^\]\n]{0,300}))?\]|(?P<close>\[/quote\])", re.IGNORECASE)
# ">.<" and ">_<" are faces, and ">2 years" is a number.
_MARKDOWN = re.compile(r"(?:^ {0,3}>(?![._:]|\d).*\n?)+", re.MULTILINE)
_USERNAME = re.compile(r"\busername:\s*([^,\"]+)")
_AFTER_NAME = re.compile(r"[,;]| \w+=")


@dataclass(frozen=True, slots=True)
class Quote:
    start: int
    end: int
    author: str | None


def tagged_quotes(text: str) -> list[Quote]:
    """Every [quote]…[/quote], nested ones too, outermost first. A tag that is never closed quotes nothing."""
    if "[/" not in text:
        return []
    found, opened = [], []
    for tag in _TAG.finditer(text):
        if not tag["close"]:
            opened.append(tag)
        elif opened:
            opening = opened.pop()
            found.append(Quote(opening.start(), tag.end(), _author(opening["source"] or "")))
    return sorted(found, key=lambda quote: quote.start)


def _author(source: str) -> str | None:
    # Discourse puts the user name last when it shows a full name first.
    named = _USERNAME.search(source)
    name = named[1] if named else _AFTER_NAME.split(source)[0]
    return name.strip(" \"'“”") or None


def quoted_ranges(text: str) -> list[tuple[int, int]]:
    """Where the text is quoted, by tag or by Markdown, in order and without overlap."""
    ranges = [(quote.start, quote.end) for quote in tagged_quotes(text)]
    return _merged(ranges + [block.span() for block in _MARKDOWN.finditer(text)])


def split(text: str) -> tuple[str, str]:
    """The writer's own words, and the quoted ones. Each is blank where the other is, so offsets hold."""
    ranges = quoted_ranges(text)
    if not ranges:
        return text, ""
    own, quoted, cursor = [], [], 0
    for start, end in ranges:
        own += [text[cursor:start], "\n" * (end - start)]
        quoted += ["\n" * (start - cursor), _TAG.sub(lambda tag: " " * len(tag[0]), text[start:end])]
        cursor = end
    return "".join(own) + text[cursor:], "".join(quoted)


def without_quotes(text: str, unwanted: Callable[[str], bool]) -> tuple[str, list[tuple[int, int]]]:
    """The text less the quotes of unwanted authors, and the ranges that were replaced."""
    cuts = _merged((q.start, q.end) for q in tagged_quotes(text) if q.author and unwanted(q.author))
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return REMOVED.join(text[start:end] for start, end in zip(starts, ends, strict=True)), cuts


def moved(start: int, end: int, cuts: list[tuple[int, int]]) -> tuple[int, int] | None:
    """Where a span lies after `without_quotes`, or None if the cuts took any of it."""
    if any(start < cut_end and cut_start < end for cut_start, cut_end in cuts):
        return None
    shift = sum(cut_end - cut_start - len(REMOVED) for cut_start, cut_end in cuts if cut_end <= start)
    return start - shift, end - shift


def _merged(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
