"""`train`, `evaluate` and `compare`, when they are given methods."""

from argparse import Namespace
from functools import partial
from typing import Any

from classifiers import methods
from classifiers.datasets import DataError
from classifiers.methods import evaluation, records, store
from classifiers.methods.data import Data
from classifiers.posts.encoders import ModelError

DEFAULT = "default"
"""Stands for Lantern's own model for the task of the methods beside it."""


def train(arguments: Namespace) -> None:
    if len(arguments.method) > 1:
        raise DataError("Train one --method at a time.")
    model = methods.create(arguments.method[0], arguments.seed, **dict(arguments.option))
    if not model.learns:
        raise ModelError(f"{model.name} is the post model, which `train` trains when given no --method.")
    examples = plan_of(arguments).training(model.task)
    arguments.out.mkdir(parents=True, exist_ok=True)  # So that a bad path fails now, and not in an hour.
    model.train(examples, Data(arguments.data))
    model.training["set"] = Data(arguments.data).fingerprint(model.task, arguments.set)
    model.save(arguments.out)
    print(f"Saved {store.version(arguments.out)} in {arguments.out}")


def compare(arguments: Namespace) -> None:
    """A name is trained afresh, and a folder is measured as it is."""
    plan = plan_of(
        arguments, test_set=arguments.test_set, split=arguments.split, test_limit=arguments.test_limit
    )
    trained = [methods.load(folder) for folder in arguments.folders]
    makers = [
        partial(methods.create, name, arguments.seed, **dict(arguments.option))
        for name in arguments.method
        if name != DEFAULT
    ]
    tasks = sorted({model.task.name for model in (*trained, *(make() for make in makers))})
    if len(tasks) != 1:
        raise DataError(f"Name methods of one task, not of {' and '.join(tasks) or 'none'}.")
    if DEFAULT in arguments.method:
        if f"lantern-{tasks[0]}" not in methods.METHODS:
            raise ModelError(f"Lantern has no default model for {tasks[0]}.")
        makers.insert(0, partial(methods.create, f"lantern-{tasks[0]}", arguments.seed))
    runs = [partial(evaluation.evaluate, make) for make in makers]
    results = []
    for run in runs + [partial(evaluation.measure, model) for model in trained]:
        results.append(run(plan))
        if arguments.record:
            records.keep(results[-1], arguments.record)
    for data in dict.fromkeys(result.data for result in results):
        print(f"### {data}\n\n{records.side_by_side([r for r in results if r.data == data])}\n")


def plan_of(arguments: Namespace, **testing: Any) -> evaluation.Plan:
    classes = tuple(name.strip().lower() for name in arguments.classes.split(",") if name.strip())
    return evaluation.Plan(
        Data(arguments.data), arguments.set, classes=classes, limit=arguments.limit, **testing
    )
