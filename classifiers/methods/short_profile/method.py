"""Keeps the posts of a member that relate to suicide, and classifies the member by those."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import compress, islice
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from classifiers.contract import History, Post, Signal
from classifiers.datasets import DataError
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.short_profile.features import Profile, image_score, snpsy
from classifiers.methods.short_profile.selector import PostSelector, fit_ngrams, tagged
from classifiers.methods.short_profile.stack import Classifier, Stack

_WORDS_ALONE = {"words": "features", "snpsy": "none", "images": False}
_ALL_FEATURES = {"words": "features"}


class ShortProfile(Method):
    name, task = "short-profile", tasks.MEMBERS
    variants = {
        "all": {},
        **{f"all-{name}": {"classifier": name} for name in ("svm", "forest", "mlp", "best")},
        "stacked": {"snpsy": "chance"},
        "selected-05": _ALL_FEATURES | {"significance": 0.05},
        "selected-001": _ALL_FEATURES | {"significance": 0.001},
        "bow+snpsy": {"images": False},
        "images+bow": _WORDS_ALONE | {"images": True},
        "images+snpsy": {"words": "none"},
        "snpsy": {"words": "none", "images": False},
        "bow": _WORDS_ALONE,
        "full-bow": _WORDS_ALONE | {"profile": "full"},
        "cnn": {"words": "cnn"},
        "full-cnn": {"words": "cnn", "profile": "full"},
    }

    @dataclass(frozen=True)
    class Options:
        profile: Literal["short", "full"] = "short"
        posts: str = tasks.RELEVANCE.default_set
        """The set of labelled posts from which the selector learns."""
        threshold: Annotated[float, Field(ge=0, lt=1)] = 0.5
        words: Literal["none", "features", "chance", "cnn"] = "chance"
        """As n-grams, as the probability that a classifier of them gives, or read by the CNN alone."""
        snpsy: Literal["none", "features", "chance"] = "features"
        images: bool = True
        significance: Annotated[float, Field(gt=0, le=1)] = 1.0
        classifier: Classifier = "logistic"
        vectors: str = ""
        """For the CNN: a file of word vectors."""

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        options = self.options
        if (options.words, options.snpsy, options.images) == ("none", "none", False):
            raise DataError("These options leave no features to learn from.")
        self._selector = _selector(data, options.posts, self.seed) if options.profile == "short" else None
        profiles = self._profiles([example.item for example in examples])
        targets = [[getattr(e.label, target) for e in examples] for target in tasks.TARGETS]
        self._parts: State = {}
        if options.words == "cnn":
            from classifiers.methods.short_profile import cnn

            self._parts["cnn"] = cnn.fit([p.text for p in profiles], targets, options.vectors, self.seed)
            return
        blocks = self._blocks(profiles, learn=True)
        stacked = [name for name in ("words", "snpsy") if getattr(options, name) == "chance"]
        self._parts["stacks"] = [
            asdict(Stack.fit(blocks, stacked, labels, options.classifier, options.significance, self.seed))
            for labels in np.array(targets)
        ]

    def predict(self, items: Sequence[History]) -> list[Signal]:
        if not items:
            return []
        profiles = self._profiles(items)
        if "cnn" in self._parts:
            from classifiers.methods.short_profile import cnn

            return cnn.predict(self._parts["cnn"], [p.text for p in profiles])
        blocks = self._blocks(profiles)
        return list(map(Signal, *(Stack(**stack).chances(blocks) for stack in self._parts["stacks"])))

    def state(self) -> State:
        return {"selector": self._selector and self._selector.state(), "parts": self._parts}

    def restore(self, state: State) -> None:
        self._parts, self._selector = state["parts"], PostSelector() if state["selector"] else None
        if self._selector:
            self._selector.restore(state["selector"])

    def _profiles(self, histories: Sequence[History]) -> list[Profile]:
        if not self._selector:
            return [Profile(history, history.posts, ()) for history in histories]
        given = iter(self._selector.predict([Post("", p.text, p.title) for h in histories for p in h.posts]))
        profiles = []
        for history in histories:
            chances = list(islice(given, len(history.posts)))
            kept = [chance > self.options.threshold for chance in chances]
            profiles.append(Profile(history, [*compress(history.posts, kept)], [*compress(chances, kept)]))
        return profiles

    def _blocks(self, profiles: Sequence[Profile], learn: bool = False) -> dict[str, Any]:
        blocks, numbers = {}, {}
        if self.options.words != "none" and learn:
            least = max(2, len(profiles) // 20)
            self._parts["words"], blocks["words"] = fit_ngrams([p.text for p in profiles], least)
        elif self.options.words != "none":
            blocks["words"] = self._parts["words"].transform(tagged(p.text) for p in profiles)
        if self.options.snpsy != "none":
            numbers["snpsy"] = np.array([[*snpsy(profile).values()] for profile in profiles])
        if self.options.images:
            numbers["images"] = np.array([[image_score(profile.history)] for profile in profiles])
        for name, values in numbers.items():
            if learn:
                scaler = make_pipeline(SimpleImputer(keep_empty_features=True), PowerTransformer()).fit(
                    values
                )
                # A feature that never varied in training, such as dates in an undated set, says nothing.
                self._parts[name] = [scaler, np.ptp(scaler[0].transform(values), axis=0) > 0]
            scaler, varied = self._parts[name]
            blocks[name] = scaler.transform(values).clip(-5, 5) * varied
        return blocks


@lru_cache(1)
def _selector(data: Data, name: str, seed: int) -> PostSelector:
    """It learns from posts and not from members, so every fold shares one."""
    selector = PostSelector(seed=seed)
    selector.train(data.examples(tasks.RELEVANCE, name, "train"), data)
    return selector
