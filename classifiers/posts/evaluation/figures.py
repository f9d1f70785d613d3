"""What a measurement is, and the posts that it is taken on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np

from classifiers.contract import Post, Result, Scorer
from classifiers.datasets import Row, in_held_out_fold, read_own, read_set
from classifiers.metrics import Estimate, Statistic, estimate, ratio, share_tallies

Hits = Sequence[bool] | np.ndarray

_WITHOUT_DEV = ("risk_posts", "risk_spanish")


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    estimate: Estimate
    at_least: float | None = None
    at_most: float | None = None
    """With `at_least`: the target, if there is one."""
    percent: bool = False
    curve: tuple[tuple[float, float, int], ...] = ()
    """For a calibration error: each bin's mean probability, share of positives, and size."""

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.estimate.value >= self.at_least
        return None if self.at_most is None else self.estimate.value <= self.at_most


@dataclass(slots=True)
class Trial:
    """A scorer under measurement, on one split of a data folder."""

    scorer: Scorer
    data: Path
    split: str
    seed: int = 0
    languages: Sequence[str] = ("en", "es")
    _results: dict[Post, Result] = field(default_factory=dict)

    def rows(self, name: str) -> list[Row]:
        if self.split == "dev" and name in _WITHOUT_DEV:
            return [row for row in read_set(self.data, name, "train") if in_held_out_fold(row)]
        return read_set(self.data, name, self.split)

    def suite(self) -> list[Row]:
        return [row for row in read_own(f"suite/{self.split}") if row["language"] in self.languages]

    def written(self, language: str) -> list[Row]:
        """Held-out invented posts. Most are dev data, whatever the split."""
        own = (row for row in read_own("written/*") if row["split"] != "train")
        return [row for row in (*self.rows("triage_written"), *own) if row["language"] == language]

    def ordinary_posts(self) -> list[Row]:
        return [row for row in self.rows("topics") if row["topic"] == "none"]

    def score(self, rows: Sequence[Row]) -> list[Result]:
        posts = [Post("", row["text"], row.get("title", "")) for row in rows]
        new = [post for post in dict.fromkeys(posts) if post not in self._results]
        self._results.update(zip(new, self.scorer.score(new), strict=True))
        return [self._results[post] for post in posts]

    def ranks(self, rows: Sequence[Row]) -> np.ndarray:
        """A post that was not scored counts as `none`, though in service it would go to a person."""
        return np.array([result.level.rank if result.level else 0 for result in self.score(rows)])

    def random(self) -> Random:
        return Random(self.seed)

    def figure(
        self, name: str, statistic: Statistic, tallies: np.ndarray, at_least: float | None = None
    ) -> Figure:
        return Figure(name, estimate(statistic, tallies, self.seed), at_least)

    def share(
        self,
        name: str,
        hits: Hits,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> Figure:
        return Figure(name, estimate(ratio, share_tallies(hits), self.seed), at_least, at_most, percent=True)

    def kept(self, name: str, found: Hits, found_alone: Hits, at_least: float | None = None) -> Figure:
        """How many posts are found after a change, as a share of those found without it."""
        tallies = np.stack([found, found_alone], 1).astype(float)
        return Figure(name, estimate(ratio, tallies, self.seed), at_least, percent=True)
