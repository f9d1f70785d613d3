"""The paper's steps in a row: keywords, stop phrases, the relevance CNN, and the tagger on what is left."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import State
from classifiers.methods.stressors.relevance import StressorRelevance
from classifiers.methods.stressors.spans import StressorSpans
from classifiers.metrics import Extent


class StressorPipeline(StressorSpans):
    name = "stressor-pipeline"
    variants = {"standard": {}}

    @dataclass(frozen=True)
    class Options(StressorSpans.Options):
        relevance_set: str = ""
        """The set that says which of the same posts are relevant, if it is not the usual one."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        # Only these posts, since the others may be the ones that measure the model.
        posts = {example.item for example in examples}
        judged = [
            e for e in data.examples(tasks.RELEVANCE, self.options.relevance_set or None) if e.item in posts
        ]
        if not judged:
            raise DataError(
                "Nothing says which of these posts are relevant. Pass --option relevance_set=NAME."
            )
        self._relevance = self._untrained_relevance()
        self._relevance.train(judged, data)
        super().fit(examples, data)

    def predict(self, items: Sequence[Post]) -> list[list[Extent]]:
        relevant = [chance >= 0.5 for chance in self._relevance.predict(items)]
        found = iter(self.unfiltered([post for post, kept in zip(items, relevant, strict=True) if kept]))
        return [next(found) if kept else [] for kept in relevant]

    def state(self) -> State:
        return super().state() | {"relevance": self._relevance.state()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._relevance = self._untrained_relevance()
        self._relevance.restore(state["relevance"])

    def _untrained_relevance(self) -> StressorRelevance:
        return StressorRelevance(seed=self.seed, vectors=self.options.vectors, width=self.options.width)
