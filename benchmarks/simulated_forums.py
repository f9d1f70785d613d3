"""Forums that differ from what the shipped model learnt, made from labelled posts."""

import re
from collections.abc import Callable
from pathlib import Path

from classifiers.datasets import Row, read_set

LONGEST = 900
"""In characters. Posts on a peer-support forum are mostly shorter than the set's."""

_CODE_WORDS = {
    r"(?:kill(?:ing|ed)?|off|hang(?:ing)?|shoot(?:ing)?) myself|kms|end(?:ing)? (?:it all|it|my life)"
    r"|tak(?:e|ing) my (?:own )?life|commit(?:ting)? suicide": "catch the ferry",
    r"suicidal": "seasick",
    r"suicide": "the ferry",
    r"die|dying|be dead": "sail",
    r"dead|death": "offshore",
    r"overdos\w+": "picnic",
    r"pills|rope|noose|gun": "tickets",
    r"self[- ]harm\w*|cutting": "gardening",
}


def in_code_words(row: Row) -> Row:
    """A forum that filters the plain words, so that its members have coined their own."""
    text = row["text"]
    for plain, coined in _CODE_WORDS.items():
        text = re.sub(rf"\b(?:{plain})\b", coined, text, flags=re.IGNORECASE)
    return {**row, "text": text}


def with_a_lower_line(row: Row) -> Row:
    """A team for whom a present wish to die, or self-harm, is moderate. The labelling guide says low."""
    return {**row, "level": "moderate"} if (row["level"], row["about"]) == ("low", "self") else row


FORUMS: dict[str, Callable[[Row], Row]] = {"style": in_code_words, "line": with_a_lower_line}


def posts(data: Path, split: str) -> list[Row]:
    return [row for row in read_set(data, "triage_model_labelled", split) if len(row["text"]) <= LONGEST]
