"""Trains and measures any method in the same way."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from classifiers.datasets import DataError
from classifiers.methods.data import Data
from classifiers.methods.interface import Method
from classifiers.methods.records import Record
from classifiers.methods.tasks import Example, Task

FOLDS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    """Which examples a method learns from, and on which it is measured."""

    data: Data
    set: str | None = None
    test_set: str | None = None
    """Another set, all of which is used to measure."""
    split: str = "dev"
    classes: tuple[str, ...] = ()
    """Only the examples with one of these as their class or grade."""
    limit: int | None = None
    test_limit: int | None = None
    """With `limit`: the size of a fixed random sample to train on, and to measure on."""

    def training(self, task: Task) -> list[Example]:
        return _sample(self._examples(task, self.set, "train"), self.limit)

    def rounds(self, task: Task) -> Iterator[tuple[list[Example], list[Example]]]:
        """What to train and to measure on: once if the set has splits, or else once for each fold."""
        examples = self._examples(task, self.set)
        if self.test_set or any(example.split for example in examples):
            training = [example for example in examples if example.split in (None, "train")]
            yield _sample(training, self.limit), self.testing(task)
            return
        examples = _with_folds(examples)
        for fold in sorted({example.fold or 0 for example in examples}):
            yield (
                _sample([example for example in examples if example.fold != fold], self.limit),
                _sample([example for example in examples if example.fold == fold], self.test_limit),
            )

    def testing(self, task: Task) -> list[Example]:
        examples = self._examples(task, self.test_set or self.set)
        if not self.test_set and any(example.split for example in examples):
            examples = [example for example in examples if example.split == self.split]
        if not examples:
            raise DataError(f"There is nothing to measure on in {self.name(task)}, {self.split}.")
        return _sample(examples, self.test_limit)

    def name(self, task: Task) -> str:
        """Of the set that measures."""
        name = self.data.locate(task, self.test_set or self.set).name.partition(".jsonl")[0]
        return f"{name} ({', '.join(self.classes)})" if self.classes else name

    def _examples(self, task: Task, name: str | None, split: str | None = None) -> list[Example]:
        return [
            example
            for example in self.data.examples(task, name, split)
            if not self.classes or getattr(example.label, "grade", example.label) in self.classes
        ]


def evaluate(create: Callable[[], Method], plan: Plan) -> Record:
    """Trains a new model in each round. The figures are of all the rounds' predictions together."""
    model = create()
    rounds: list[Any] = []
    for training, testing in plan.rounds(model.task):
        log.info("%s:%s, round %d", model.name, model.variant, len(rounds) + 1)
        model = create()
        if model.learns:
            model.train(training, plan.data)
        rounds.append(_predict(model, testing))
    return _record(model, plan, rounds)


def measure(model: Method, plan: Plan) -> Record:
    """Of a model that is already trained."""
    examples = plan.testing(model.task)
    if model.training.get("set") == plan.data.fingerprint(model.task, plan.test_set or plan.set) and any(
        example.split in (None, "train") for example in examples
    ):
        raise DataError(
            f"This {model.name} model learnt from the examples that would measure it. "
            f"Name a --test-set, or measure --method {model.name} over folds."
        )
    return _record(model, plan, [_predict(model, examples)])


_Round = tuple[Sequence[Example], Sequence[Any], float]


def _predict(model: Method, examples: Sequence[Example]) -> _Round:
    model.predict([examples[0].item])  # What a model loads on first need is no part of its speed.
    start = time.process_time()
    predictions = model.predict([example.item for example in examples])
    return examples, predictions, time.process_time() - start


def _record(model: Method, plan: Plan, rounds: Sequence[_Round]) -> Record:
    pairs = [pair for examples, predictions, _ in rounds for pair in zip(examples, predictions, strict=True)]
    split = None if plan.test_set else pairs[0][0].split
    part = f"{len(rounds)} folds" if len(rounds) > 1 else split or "all"
    return Record(
        task=model.task.name,
        data=f"{plan.name(model.task)}, {part}" + (f", {len(pairs)} of them" if plan.test_limit else ""),
        figures=model.task.measure([example.label for example, _ in pairs], [given for _, given in pairs]),
        per_second=len(pairs) / max(sum(seconds for *_, seconds in rounds), 1e-6),
        **model.description(),
    )


def _sample(examples: list[Example], size: int | None) -> list[Example]:
    """The same for every method and seed."""
    return examples if size is None or size >= len(examples) else Random(0).sample(examples, size)


def _with_folds(examples: list[Example]) -> list[Example]:
    """The set's own, or five with the same mix of labels."""
    folds = {example.fold for example in examples}
    if None not in folds and len(folds) > 1:
        return examples
    if folds != {None}:
        raise DataError('Give "fold" on every row, with two values at least, or on none.')
    if len(examples) < 2 * FOLDS:
        raise DataError(f"{len(examples)} examples are too few for {FOLDS} folds.")
    ordered = sorted(Random(0).sample(examples, len(examples)), key=lambda example: repr(example.label))
    return [replace(example, fold=index % FOLDS) for index, example in enumerate(ordered)]
