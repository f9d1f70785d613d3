"""Members made up of separate posts, since the rated members all come from forums about suicide."""

import logging
from collections.abc import Sequence
from random import Random

from classifiers.contract import History, Level, MemberPost
from classifiers.datasets import Row, read_own, read_set
from classifiers.methods.data import Data

log = logging.getLogger(__name__)

_SIZES = (1, 2, 4, 8, 16, 40)
_MOST_AROUND_ONE = 16
_POOL = 5
"""Posts to draw from, for each harmless member. The post model must read them all."""


def compose(
    harmless: Sequence[Row], size: int, random: Random, risky: Sequence[Row] = (), of_them: int = 0
) -> History:
    rows = random.choices(risky, k=of_them) + random.choices(harmless, k=size - of_them)
    return History("", tuple(MemberPost(row["text"], row.get("title", "")) for row in rows))


def composed_members(data: Data, count: int, seed: int) -> list[tuple[History, bool]]:
    """`count` harmless members from each source of posts, and some like them who have one urgent post."""
    random = Random(seed)
    written = [row for row in read_own("written/*") if row["split"] == "train"]
    sources = [
        (
            language,
            [r for r in written if (r["language"], r["level"], r["distress"]) == (language, "none", False)],
        )
        for language in ("en", "es")
    ]
    members = []
    for language, source in sources + [("en", rows) for rows in _forums(data)]:
        harmless = random.sample(source, min(len(source), count * _POOL))
        urgent = [row for row in written if row["language"] == language and Level(row["level"]).urgent]
        for size in random.choices(_SIZES, k=count):
            members.append((compose(harmless, size, random), False))
            if size <= _MOST_AROUND_ONE:
                members.append((compose(harmless, size, random, urgent, 1), True))
    return members


def _forums(data: Data) -> list[list[Row]]:
    """The posts of ordinary forums, those of advice forums, and short comments."""
    posts, comments = (read_set(data.folder, name, "train", optional=True) for name in ("topics", "emotions"))
    if not posts:
        log.warning("%s has no topics.jsonl.gz, so no ordinary member has real forum posts.", data.folder)
    forums = ([row for row in posts if row["topic"] == topic] for topic in ("none", "life"))
    return [rows for rows in (*forums, comments) if rows]
