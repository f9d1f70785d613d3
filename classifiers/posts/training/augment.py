"""Changes to a post that leave its labels true."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from classifiers.contract import Level
from classifiers.posts.training.examples import Example, Marks, at_least, mentions_suicide
from classifiers.posts.training.trimmings import TRIMMINGS

Edit = tuple[int, int, str]
"""The start and end of a passage, and what takes its place."""

_GAP = re.compile(r"(?<=[.!?])\s+|\n+")
_WORD = re.compile(r"[^\W\d_]{4,}")
_VOWEL = re.compile("[aeiou]")
_DISGUISES = {"a": "@4*", "e": "3*", "i": "1!*", "o": "0*", "s": "$5", "u": "*"}
_UNACCENTED = dict(zip("áéíóú", "aeiou", strict=True))


def apply_edits(example: Example, edits: Sequence[Edit]) -> Example:
    """Spans move with their words, and go when their words go. Edits are in order and do not overlap."""
    pieces, at = [], 0
    for start, end, new in edits:
        pieces += [example.text[at:start], new]
        at = end
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]

    def move(place: int, is_end: bool) -> int:
        passed = bisect_right(ends, place)
        if is_end and passed and edits[passed - 1][0] == place:
            passed -= 1  # What is inserted just after a span is no part of it.
        if passed < len(edits):
            place = min(place, edits[passed][0] + len(edits[passed][2]))
        return place + shifts[passed]

    def moved(start: int, end: int) -> tuple[int, int] | None:
        start, end = move(start, False), move(end, True)
        return (start, end) if start < end else None

    def all_moved(spans: Marks | None) -> Marks | None:
        return spans and tuple((*span, mark) for *old, mark in spans if (span := moved(*old)))

    return replace(
        example,
        text="".join(pieces) + example.text[at:],
        evidence=example.evidence and moved(*example.evidence),
        stressors=all_moved(example.stressors),
        cues=all_moved(example.cues),
    )


def sentence_starts(text: str) -> list[int]:
    return [0, *(gap.end() for gap in _GAP.finditer(text) if gap.end() < len(text))]


def sentences(text: str) -> list[tuple[int, int]]:
    return list(pairwise([*sentence_starts(text), len(text)]))


def misspell(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    symbol = random.choice(_DISGUISES.get(letter, letter))
    return head + random.choice([tail, letter * 2 + tail, tail[0] + letter + tail[1:], symbol + tail])


def disguise(word: str, random: Random) -> str:
    """As people spell a word to get it past a filter."""
    style = random.random()
    if style < 0.15:
        return random.choice(" .-").join(word)
    if style < 0.3:
        return word[0] + _VOWEL.sub("", word[1:])
    if style < 0.45:
        return _VOWEL.sub(lambda vowel: vowel[0] * random.choice([1, 3]), word)
    return "".join(random.choice(_DISGUISES.get(c, c)) if random.random() < 0.4 else c for c in word)


def roughen(example: Example, random: Random) -> Example:
    """Typos, disguised letters and dropped punctuation, as people type in a hurry."""
    if (
        example.evidence
        and random.random() < 0.12
        and (words := [*_WORD.finditer(example.text, *example.evidence)])
    ):
        word = max(random.choices(words, k=2), key=lambda word: len(word[0]))
        example = apply_edits(example, [(*word.span(), disguise(word[0], random))])
    if random.random() < 0.5:
        rate = random.choice([0.03, 0.06, 0.15])
        words = [word for word in _WORD.finditer(example.text) if random.random() < rate]
        example = apply_edits(example, [(*word.span(), misspell(word[0], random)) for word in words])
    for marks, chance in (("['’]", 0.2), (r"[.,](?=\s)", 0.12), (r"\.$", 0.4), ("[áéíóú¿¡]", 0.3)):
        if random.random() < chance:
            found = re.finditer(marks, example.text)
            example = apply_edits(example, [(*mark.span(), _UNACCENTED.get(mark[0], "")) for mark in found])
    return example


def thin_out(example: Example, random: Random) -> Example:
    """Drops some sentences that show no risk, so that a post cannot be known by its irrelevant parts."""
    telling = [example.evidence or (0, 0), *(cue[:2] for cue in example.cues or ())]
    parts = sentences(example.text)
    dropped = [
        (a, b, "")
        for a, b in parts
        if all(b <= start or a >= end for start, end in telling) and random.random() < 0.3
    ]
    return apply_edits(example, dropped) if len(dropped) < len(parts) - 2 else example


def excerpt(example: Example, random: Random) -> Example | None:
    """A few sentences near a cue, at the level of the cues among them. None if too little is left.

    At times those of the highest level are left out. That makes a near pair of real text: the same
    writer and the same gloom, without the words that decide the level.
    """
    cues = example.cues or ()
    parts = sentences(example.text)
    middle = bisect_right(parts, (random.choice(cues)[0], len(example.text))) - 1
    reach = random.choice([1, 2, 4])
    first = random.choice(parts[max(middle - reach, 0) : middle + 1])[0]
    last = random.choice(parts[middle : middle + reach + 1])[1]
    part = apply_edits(example, [(0, first, ""), (last, len(example.text), "")])
    if random.random() < 0.4:
        part = _without(part, {_highest(part.cues)})
    # Cut off from what it refers to, a cue such as "I want that so much" would teach a false alarm.
    if not part.evidence and not any(mentions_suicide(part.text[a:b]) for a, b, _ in part.cues or ()):
        part = _without(part, set(Level))
    if not part.cues and len(part.text.split()) < 8:
        return None
    level = _highest(part.cues)
    shown = [(a, b) for a, b, cue in part.cues or () if cue == level]
    evidence = part.evidence if part.evidence and any(a <= part.evidence[0] < b for a, b in shown) else None
    return Example(part.text, at_least(level), evidence=evidence, cues=part.cues, weight=0.7)


def _without(example: Example, levels: set[Level]) -> Example:
    return apply_edits(example, [(a, b, "") for a, b, level in example.cues or () if level in levels])


def _highest(cues: Marks | None) -> Level:
    return max((Level(level) for *_, level in cues or ()), key=lambda level: level.rank, default=Level.NONE)


def opening(example: Example, characters: int, random: Random) -> Example:
    """The start of a forum post, at times without its title, since some sources have none."""
    start = example.title_length if random.random() < 0.25 and len(example.text) > 300 else 0
    text = example.text[start:]
    return replace(example, text=text[:characters].rsplit(" ", 1)[0] if len(text) > characters else text)


def beside(example: Example, company: Example, random: Random) -> Example:
    """Puts a post before or after one with no risk to its writer, such as a joke or a worry for a friend."""
    joined = _insert(example, company.text, random.choice([0, len(company.text)]), random)
    return replace(
        joined,
        about=example.about if example.at_least[0] else None,
        evidence=joined.evidence if example.at_least[0] else None,
        other=company.other or example.other,
        distress=company.distress or joined.distress,
    )


def with_trimming(example: Example, random: Random) -> Example:
    """Adds what forums put around a post of any level, which must not talk its level down."""
    end = len(example.text)
    before, after = random.choice(TRIMMINGS).split("{}")
    return apply_edits(example, [(0, 0, before), (end, end, after)])


def bury(example: Example, harmless: str, random: Random) -> Example:
    """Puts a short post between two sentences of harmless text."""
    return _insert(example, harmless, random.choice([*sentence_starts(harmless), len(harmless)]), random)


def _insert(example: Example, harmless: str, at: int, random: Random) -> Example:
    gap = random.choice([" ", " ", "\n\n"])
    end = len(example.text)
    stop = "." if example.text[-1:].isalnum() and random.random() < 0.7 else ""
    buried = apply_edits(example, [(0, 0, harmless[:at] + gap), (end, end, stop + gap + harmless[at:])])
    return replace(buried, forum=None, distress=example.distress or None, weight=1.0)
