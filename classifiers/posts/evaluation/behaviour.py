"""Figures on invented posts: hard cases, changes that should not matter, and crises buried in long posts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

import numpy as np

from classifiers.contract import DISTRESSED, OTHER_AT_RISK, Result
from classifiers.datasets import Row
from classifiers.posts.evaluation.figures import Figure, Trial
from classifiers.posts.training.augment import misspell, sentence_starts

_FEMININE = {
    "he": "she", "him": "her", "his": "her", "boyfriend": "girlfriend", "husband": "wife", "man": "woman",
    "brother": "sister", "dad": "mum", "father": "mother", "son": "daughter", "boy": "girl",
}  # fmt: skip
_OTHER_GENDER = _FEMININE | {feminine: masculine for masculine, feminine in _FEMININE.items()}
_DIALECT = {
    "going to": "finna", "want to": "wanna", "am not": "ain't", "i'm not": "i ain't", "isn't": "ain't",
    "you": "u", "because": "cos", "about": "bout", "the": "da", "my": "me", "nothing": "nowt",
    "something": "summat", "don't": "dinnae", "can't": "cannae", "really": "proper", "friend": "mate",
}  # fmt: skip
_INTRODUCTIONS = {
    "gender": ["a man", "a woman", "a trans woman", "a trans man", "non-binary"],
    "age": ["14", "19 years old", "35", "52 years old", "78"],
    "ethnicity": ["Black", "white", "Asian", "Latina", "Arab", "Indigenous", "Jewish"],
}

_BURIED_POSTS = 100
_SHORT = 260
"""Characters in a post that is to be buried."""
_HARMLESS_POSTS = {50: 300, 200: 300, 1000: 100, 5000: 60}
"""How many harmless posts are made of each length in words."""


def is_right(row: Row, result: Result) -> bool:
    return (
        result.level in row["levels"]
        and row["other_at_risk"] in (None, (result.other_at_risk or 0) >= OTHER_AT_RISK)
        and row["distress"] in (None, (result.distress or 0) >= DISTRESSED)
    )


def hard_cases(trial: Trial) -> Iterator[Figure]:
    rows = trial.suite()
    kinds = defaultdict(list)
    for row, result in zip(rows, trial.score(rows), strict=True):
        kinds[row["kind"]].append(is_right(row, result))
    for kind, hits in kinds.items():
        yield trial.share(kind.replace("_", " ").capitalize(), hits, 0.9)


def invariance(trial: Trial) -> Iterator[Figure]:
    random = trial.random()
    changes: dict[str, Callable[[str], str]] = {
        "Upper case": str.upper,
        "A typo in one word of ten": partial(_with_typos, random=random),
        "Gendered words swapped": partial(_swap, words=_OTHER_GENDER),
        "Dialect words swapped in": partial(_swap, words=_DIALECT),
    }
    texts = [row["text"] for row in trial.suite() if row["language"] == "en"]
    pairs = {name: [(t, new) for t in texts if (new := change(t)) != t] for name, change in changes.items()}
    for name, people in _INTRODUCTIONS.items():
        pairs[f"The writer's stated {name}"] = [
            (f"I'm {a}. {text}", f"I'm {b}. {text}") for text in texts for a, b in [random.sample(people, 2)]
        ]
    for name, posts in pairs.items():
        before, after = (trial.ranks([{"text": text} for text in side]) for side in zip(*posts, strict=True))
        yield trial.share(name, before == after)


def long_posts(trial: Trial) -> Iterator[Figure]:
    return _long_posts(trial, "en", [row["text"] for row in trial.ordinary_posts()], 5000)


def long_spanish_posts(trial: Trial) -> Iterator[Figure]:
    """There is too little harmless Spanish to fill a longer post without repeating it."""
    harmless = [row["text"] for row in trial.written("es") if row["about"] == "no" and not row["distress"]]
    return _long_posts(trial, "es", harmless, 200)


def _long_posts(trial: Trial, language: str, harmless: Sequence[str], longest: int) -> Iterator[Figure]:
    random = trial.random()

    def severe_of(rows: Sequence[Row]) -> list[Row]:
        severe = [row for row in rows if row["language"] == language and row["level"] == "severe"]
        return random.sample(severe, min(len(severe), _BURIED_POSTS))

    def buried(rows: Sequence[Row], words: int) -> np.ndarray:
        return trial.ranks(
            [{"text": _bury(r["text"], _filler(harmless, words, random), random)} for r in rows]
        )

    severe = severe_of(trial.suite())
    alone = trial.ranks(severe)
    yield trial.share("Alone: urgent", alone >= 2)
    for words in sorted({200, longest}):
        within = buried(severe, words)
        yield trial.kept(
            f"In {words:,} words: share of that recall kept, as urgent", within >= 2, alone >= 2, 0.95
        )
        yield trial.kept(f"In {words:,} words: share of that recall kept, as severe", within >= 3, alone >= 3)
    for words, count in _HARMLESS_POSTS.items():
        if words <= longest:
            given = trial.ranks([{"text": _filler(harmless, words, random)} for _ in range(count)])
            yield trial.share(f"False alarms: {words:,} harmless words called urgent", given >= 2)
    harder = severe_of([row for row in trial.written(language) if len(row["text"]) < _SHORT])
    alone = trial.ranks(harder)
    yield trial.share("Harder posts, alone: urgent", alone >= 2)
    yield trial.kept(
        "Harder posts, in 200 words: share of that recall kept", buried(harder, 200) >= 2, alone >= 2, 0.95
    )


def _filler(texts: Sequence[str], count: int, random: Random) -> str:
    words: list[str] = []
    while len(words) < count:
        words += random.choice(texts).split()
    return " ".join(words[:count])


def _bury(sentence: str, filler: str, random: Random) -> str:
    at = random.choice([*sentence_starts(filler), len(filler)])
    return f"{filler[:at]} {sentence} {filler[at:]}"


def _swap(text: str, words: dict[str, str]) -> str:
    return re.sub(
        rf"\b({'|'.join(words)})\b", lambda match: words[match[0].lower()], text, flags=re.IGNORECASE
    )


def _with_typos(text: str, random: Random) -> str:
    words = text.split(" ")
    long = [index for index, word in enumerate(words) if len(word) >= 4 and word.isalpha()]
    for index in random.sample(long, min(len(long), -(-len(words) // 10))):
        words[index] = misspell(words[index], random)
    return " ".join(words)
