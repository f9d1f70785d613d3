"""Lets a worker take stressors or topics from trained methods. All that ranks a post stays the default's."""

import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from classifiers import methods
from classifiers.contract import TOPICS, Field, Post, Result, Scorer, Span
from classifiers.methods import store, tasks
from classifiers.posts.encoders import ModelError
from classifiers.posts.results import MAX_STRESSORS

log = logging.getLogger(__name__)

_FIELDS: tuple[Field, ...] = ("title", "text")


@dataclass(frozen=True, slots=True)
class _Part:
    version: str
    revise: Callable[[Any, Sequence[Post], Sequence[Result]], list[Result]]
    model: Any


class MethodScorer:
    """Refuses a folder that cannot be served. After that, no method's fault keeps a post unscored."""

    def __init__(self, default: Scorer, folders: Iterable[Path]) -> None:
        self._default = default
        self._parts = [_load(folder) for folder in folders]
        if len({part.revise for part in self._parts}) < len(self._parts):
            raise ModelError("Serve one method for stressors and one for topics at most.")

    def score(self, posts: Sequence[Post]) -> list[Result]:
        results = list(self._default.score(posts))
        # The methods know English alone.
        chosen = [at for at, result in enumerate(results) if result.level and result.language == "en"]
        for part in self._parts if chosen else ():
            try:
                revised = part.revise(
                    part.model, [posts[at] for at in chosen], [results[at] for at in chosen]
                )
            except Exception as error:
                # Not its message, which may quote a post.
                log.error(
                    "%s failed with %s, so the default's reading stands.", part.version, type(error).__name__
                )
                continue
            for at, result in zip(chosen, revised, strict=True):
                results[at] = replace(result, model=f"{result.model}+{part.version}")
        return results


@cache
def _load(folder: Path) -> _Part:
    """Once for each process, so that a new default model can be wrapped at no cost."""
    model: Any = methods.load(folder)
    if model.task is tasks.SPANS:
        return _Part(store.version(folder), _with_stressors, model)
    if model.task is not tasks.TOPICS:
        raise ModelError(f"{folder} holds {model.name}, which gives neither stressors nor topics.")
    if not set(model.classes) & set(TOPICS):
        raise ModelError(f"{folder} knows none of Lantern's topics, which are {', '.join(TOPICS)}.")
    return _Part(store.version(folder), _with_topics, model)


def _with_stressors(model: Any, posts: Sequence[Post], results: Sequence[Result]) -> list[Result]:
    """Never through the keyword filter: a post that it would drop has stressors like any other."""
    found = iter(
        model.unfiltered([Post(post.id, getattr(post, field)) for post in posts for field in _FIELDS])
    )
    revised = []
    for post, result in zip(posts, results, strict=True):
        by_phrase: dict[str, Span] = {}
        for field in _FIELDS:
            for start, end, category in next(found):
                by_phrase.setdefault(
                    getattr(post, field)[start:end].lower(), Span(field, start, end, category)
                )
        revised.append(replace(result, stressors=tuple(by_phrase.values())[:MAX_STRESSORS]))
    return revised


def _with_topics(model: Any, posts: Sequence[Post], results: Sequence[Result]) -> list[Result]:
    pairs = zip(results, model.predict(posts), strict=True)
    return [replace(result, topics=_blend(result.topics, chances)) for result, chances in pairs]


def _blend(default: Mapping[str, float], chances: Mapping[str, float]) -> dict[str, float]:
    """A topic that the method never learnt keeps the default's probability. The method shares the rest."""
    rest = max(1 - sum(chance for topic, chance in default.items() if topic not in chances), 0)
    # Rounded down, so that they never add up to more than 1.
    return {
        topic: math.floor(chances[topic] * rest * 1e6) / 1e6 if topic in chances else default[topic]
        for topic in TOPICS
    }
