"""Tells languages apart by how common each word is in them, which works within a sentence."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from wordfreq import get_frequency_list

_BANDS = 750
"""wordfreq lists words in bands, each a hundredth of a power of ten rarer than the last. A word counts for
the powers of ten by which it is commoner than the last band here."""

_FEWEST_WORDS, _PLAIN = 8, 3.8
"""The mean count of plain text. Nine in ten real posts reach it, and almost none in a sister language."""

_STRETCH = 2.0
"""The lead that a run of words needs. On dev, about one English post in 600 has such a run in Spanish."""

_LEAD_PER_LETTER = 0.3
"""The most that a word can lead by, or "y/o" and "no, no" would be Spanish."""


class Vocabularies:
    """Takes words in lower case."""

    def __init__(self, languages: Collection[str]) -> None:
        self._counts = {language: _counts(language) for language in languages}

    def plainly_in(self, words: Sequence[str]) -> str | None:
        """The language of the words, if it is one of ours beyond doubt."""
        if len(words) < _FEWEST_WORDS:
            return None
        totals = {name: sum(filter(None, map(counts.get, words))) for name, counts in self._counts.items()}
        best = max(totals, key=totals.__getitem__)
        return best if totals[best] >= _PLAIN * len(words) else None

    def stretches(self, words: Sequence[str], language: str, rather_than: str) -> Iterator[tuple[int, int]]:
        """The first and the last word of each run that is in `language`."""
        theirs, ours = self._counts[language].get, self._counts[rather_than].get
        return leading_runs(min(theirs(w, 0) - ours(w, 0), _LEAD_PER_LETTER * len(w)) for w in words)


def _counts(language: str) -> dict[str, float]:
    bands = get_frequency_list(language)[:_BANDS]
    return {word: (_BANDS - rarity) / 100 for rarity, band in enumerate(bands) for word in band}


def leading_runs(leads: Iterable[float], least: float = _STRETCH) -> Iterator[tuple[int, int]]:
    """The first and the last index of each run that adds up to `least`. A fall by as much ends a run.

    A lead of zero at either end is part of the run, since a misspelt word may be the one that matters.
    """
    first = last = 0
    total = peak = 0.0
    for index, lead in enumerate(chain(leads, [-math.inf])):
        total += lead
        if total >= peak:
            peak, last = total, index
        elif total < 0 or total <= peak - least:
            if peak >= least:
                yield first, last
            first, total, peak = index + 1, 0, 0
