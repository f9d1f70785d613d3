"""The baseline for members: logistic regression on the TF-IDF of all their words."""

from collections.abc import Sequence

from classifiers.contract import History, Signal
from classifiers.datasets import join_title
from classifiers.methods import classical, tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State


def all_words(history: History) -> str:
    return "\n".join(join_title(post.title, post.text) for post in history.posts)


class Tfidf(Method):
    name, task = "tfidf", tasks.MEMBERS

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        texts = [all_words(example.item) for example in examples]
        self._words, features = classical.fit_tfidf(texts, 2, ngram_range=(1, 2), sublinear_tf=True)
        self._models = [
            classical.fit("logistic", features, [getattr(e.label, target) for e in examples], self.seed, C=10)
            for target in tasks.TARGETS
        ]

    def predict(self, items: Sequence[History]) -> list[Signal]:
        if not items:
            return []
        features = self._words.transform(map(all_words, items))
        return list(map(Signal, *(classical.chances(model, features).tolist() for model in self._models)))

    def state(self) -> State:
        return {"words": self._words, "models": self._models}

    def restore(self, state: State) -> None:
        self._words, self._models = state["words"], state["models"]
