"""The examples of the disorder task."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from random import Random
from typing import Any

from classifiers.datasets import DataError, join_title
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.multitask_cnn.options import Options, listed
from classifiers.methods.neural.cleaning import content_words


def second_task(data: Data, options: Options, seed: int) -> list[list[list[str]]]:
    """The controls, then those with a disorder. Each is a run of `second_words` words from its class.

    Posts are drawn at random, so a run from several disorders stands for someone who has more than one.
    """
    if options.second == "none":
        return []
    task = tasks.TOPICS if options.second == "topics" else tasks.MEMBERS
    name = options.second_set or ("topics" if task is tasks.TOPICS else "timelines")
    file = data.locate(task, name).stat()
    examples = _read(data, task, name, (file.st_ino, file.st_mtime_ns, file.st_size))
    if task is tasks.TOPICS:
        classes = _by_topic(examples, options, name)
    else:
        classes = [
            [post for example in examples if example.label.flagged == flagged for post in example.item.posts]
            for flagged in (False, True)
        ]
    found = []
    for posts, kind in zip(classes, ("controls", "those with a disorder"), strict=True):
        Random(seed).shuffle(posts)
        found.append(_runs((join_title(post.title, post.text) for post in posts), options))
        if not found[-1]:
            raise DataError(f"The second task needs words by {kind}, and {name} has none to train on.")
    return found


def _by_topic(examples: Sequence[tasks.Example], options: Options, name: str) -> list[list[Any]]:
    """An option that is left as it is takes whichever of its topics the set has."""
    present = {example.label for example in examples}
    classes = []
    for option in ("controls", "disorders"):
        given = getattr(options, option)
        if not (topics := listed(given)):
            raise DataError(f"The option {option} names no topic.")
        if given != getattr(Options, option) and (missing := set(topics) - present):
            raise DataError(f"{name} has no post to train on with the topic {min(missing)}.")
        classes.append([example.item for example in examples if example.label in topics])
    if both := set(listed(options.controls)) & set(listed(options.disorders)):
        raise DataError(f"The topic {min(both)} is among both the controls and the disorders.")
    return classes


@lru_cache(1)
def _read(data: Data, task: tasks.Task, name: str, version: tuple[int, ...]) -> list[tasks.Example]:
    """Once for all the folds, unless the file changes."""
    return data.examples(task, name, "train")


def _runs(texts: Iterable[str], options: Options) -> list[list[str]]:
    size = options.second_words
    words = list(islice(chain.from_iterable(map(content_words, texts)), size * options.second_examples))
    return [words[at : at + size] for at in range(0, len(words), size)]
