"""What the member model takes from each post, all of which adds up, and what it makes of the sums."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from classifiers.contract import About, Level, MemberPost, Result
from classifiers.contract.wording import sentences
from classifiers.members import ngrams

MOST_POSTS = 40
"""A longer history counts as this many posts in the same mix. Nine in ten training members have no more.

Otherwise the post model's few false alarms would add up, and anyone who writes a lot would stand out.
"""

_FIRST_PERSON = frozenset(
    {"i", "im", "ive", "id", "me", "my", "myself", "mine"}
    # Spanish leaves the pronoun out, so its commonest verbs stand in.
    | {"yo", "mi", "mí", "mis", "conmigo", "soy", "estoy", "tengo", "quiero", "voy", "puedo", "siento"}
)
_SECOND_PERSON = frozenset(
    {"you", "your", "youre", "youve", "youll", "youd", "yourself", "u"}
    | {"tú", "tu", "tus", "te", "ti", "contigo", "usted", "eres", "estás", "tienes", "quieres", "puedes"}
)
_OTHERS = _SECOND_PERSON | {"he", "she", "they", "his", "her", "their", "him", "them", "people", "someone"}

_PLAIN = 6
"""The first columns of a post's tallies, which `summarise` takes one by one."""
_OF_LEVELS = 5
"""The next columns."""


def tally(posts: Sequence[tuple[MemberPost, Result]]) -> tuple[np.ndarray, csr_array, np.ndarray]:
    """For each post: its tallies, the n-grams in which the writer speaks of themself, and their weight."""
    rows, passages = [], []
    for post, result in posts:
        text = f"{post.title}\n{post.text}"
        parts = [ngrams.words(text[start:end]) for start, end in sentences(text)]
        rows.append(_tallies([word for part in parts for word in part], result))
        passages.append(
            [word for part in parts for word in _of_oneself(part)] if result.language == "en" else []
        )
    tallies = np.array(rows, float).reshape(len(posts), len(_tallies([], Result("", ""))))
    return tallies, ngrams.present(passages), np.sqrt(tallies[:, 1])


def _tallies(words: list[str], result: Result) -> list[float]:
    first, second = (sum(map(person.__contains__, words)) for person in (_FIRST_PERSON, _SECOND_PERSON))
    # Members who comfort others use the words of risk too, but of "you".
    own = (first + 0.5) / (first + second + 1)
    low, moderate, severe = (result.probabilities.get(level, 0) for level in list(Level)[1:])
    flagged, urgent, distress = low + moderate + severe, moderate + severe, result.distress or 0
    rank = result.level.rank if result.level else 0
    return [
        *(1, (flagged + 0.1) ** 2, len(words), first, second, own),
        *(rank >= 1, rank >= 2, rank >= 3, own * (rank >= 1), own * (rank >= 2)),
        *(flagged, urgent, severe, distress, result.other_at_risk or 0, len(result.stressors)),
        *(result.about == about for about in (About.SELF, About.PAST, About.TOPIC)),
        *(own * chance for chance in (flagged, urgent, severe, distress)),
        *(flagged * np.log1p(first), flagged * (second == 0)),
    ]


def _of_oneself(sentence: list[str]) -> list[str]:
    """From each "I" or "my" to the next mention of somebody else."""
    kept, own = [], False
    for word in sentence:
        if own := word in _FIRST_PERSON or (own and word not in _OTHERS):
            kept.append(word)
    return kept


def summarise(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each member's summed tallies: the features, and what to multiply their summed n-grams by."""
    shrink = np.minimum(1, MOST_POSTS / sums[:, 0])
    sums = sums * shrink[:, None]
    posts, weight, words, first, second, own = sums[:, :_PLAIN].T
    rest = sums[:, _PLAIN:]
    plain = [
        np.log(posts),
        *np.log1p([words, first, second]),
        (first + 1) / (first + second + 2),
        own / posts,
    ]
    return np.column_stack([*plain, np.log(rest + 0.1), np.sqrt(rest / posts[:, None])]), shrink / np.sqrt(
        weight
    )


def of_levels(width: int) -> np.ndarray:
    """Which of so many features count only the posts, and those at each level."""
    columns = np.arange(width) - _PLAIN
    return (columns == -_PLAIN) | ((columns >= 0) & (columns % ((width - _PLAIN) // 2) < _OF_LEVELS))
