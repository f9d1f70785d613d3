"""Members made up of separate posts, since the rated members all come from forums about suicide."""

from collections.abc import Sequence
from random import Random

from classifiers.contract import History, Level, MemberPost
from classifiers.datasets import Row, read_own
from classifiers.methods.tasks import Example, MemberLabel

_SIZES = (1, 2, 4, 8, 16, 40)
_POOL = 8
"""Posts to draw from, for each member. The post model must read them all."""


def compose(harmless: Sequence[Row], risky: Sequence[Row], size: int, random: Random) -> History:
    """A quarter of the posts are risky, and at least one, if any are given."""
    rows = random.choices(risky, k=max(size // 4, 1)) if risky else []
    rows += random.choices(harmless, k=size - len(rows))
    return History("", tuple(MemberPost(row["text"], row.get("title", "")) for row in rows))


def invented_members(count: int, seed: int) -> list[Example]:
    """Of the package's model-written posts, in each language. Three in four are harmless."""
    random = Random(seed)
    rows = [row for row in read_own("written/*") if row["split"] == "train"]
    rows = random.sample(rows, min(len(rows), count * _POOL))
    examples = []
    for number in range(count):
        language = random.choice(rows)["language"]
        pool = [row for row in rows if row["language"] == language]
        harmless = [row for row in pool if row["level"] == Level.NONE and not row["distress"]]
        risky = [row for row in pool if Level(row["level"]).urgent] if number % 4 == 0 else []
        if harmless:
            history = compose(harmless, risky, random.choice(_SIZES), random)
            examples.append(Example(history, MemberLabel(bool(risky), bool(risky))))
    return examples
