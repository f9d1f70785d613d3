"""The post model as a method of each task that it does, so that it can stand beside the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from classifiers.contract import Level, Post, Result
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.metrics import Extent
from classifiers.posts import load_scorer


class _PostModel(Method):
    learns = False

    @dataclass(frozen=True)
    class Options:
        bundles: str = ""
        """A folder of bundles, in place of the shipped ones."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        """It comes trained."""

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> None:
        """Its bundles hold all of it."""

    def _score(self, posts: Sequence[Post]) -> list[Result]:
        return load_scorer(Path(self.options.bundles) if self.options.bundles else None).score(posts)


class Relevance(_PostModel):
    name, task = "lantern-relevance", tasks.RELEVANCE

    def predict(self, items: Sequence[Post]) -> list[float]:
        return [1 - result.probabilities.get(Level.NONE, 1) for result in self._score(items)]


class Spans(_PostModel):
    name, task = "lantern-spans", tasks.SPANS

    def predict(self, items: Sequence[Post]) -> list[list[Extent]]:
        results = self._score([replace(post, title="") for post in items])
        return [[(span.start, span.end, span.category) for span in result.stressors] for result in results]


class Topics(_PostModel):
    name, task = "lantern-topics", tasks.TOPICS
    variants = {"standard": {}, "six": {"suicide_is_depression": True}}

    @dataclass(frozen=True)
    class Options(_PostModel.Options):
        suicide_is_depression: bool = False
        """For a set that has no class for suicide."""

    def predict(self, items: Sequence[Post]) -> list[dict[str, float]]:
        chances = [result.topics | {"none": 1 - sum(result.topics.values())} for result in self._score(items)]
        if self.options.suicide_is_depression:
            for row in chances:
                row["depression"] = row.get("depression", 0) + row.pop("suicide", 0)
        return chances
