"""`python -m classifiers stress`: the behavioural tests, on bundles and trained methods alike."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from classifiers import methods
from classifiers.datasets import DataError
from classifiers.methods import commands, evaluation, records, store, tasks
from classifiers.methods.disorders import behaviour
from classifiers.methods.disorders.wordnet import read_synonyms
from classifiers.methods.interface import Method


def stress(arguments: Namespace) -> None:
    if set(arguments.method) - {commands.DEFAULT} or not (arguments.method or arguments.folders):
        raise DataError("Name the folders of bundles or trained methods, or --method default.")
    synonyms = read_synonyms(arguments.wordnet)
    plan = commands.plan_of(
        arguments, test_set=arguments.test_set, split=arguments.split, test_limit=arguments.test_limit
    )
    examples = plan.testing(tasks.TOPICS)
    variant = "standard" if any(example.label == "suicide" for example in examples) else "six"
    folders = [None] * bool(arguments.method) + arguments.folders
    for folder, model in [(folder, _model(folder, variant)) for folder in folders]:
        plain = evaluation.measure(model, plan)
        figures = behaviour.figures(model, examples, synonyms, arguments.seed)
        changed = replace(plain, data=f"{plain.data}, words changed", figures=figures)
        print(f"### {folder or commands.DEFAULT} on {plain.data}\n\n{records.side_by_side([changed])}\n")
        for record in (plain, changed) if arguments.record else ():
            records.keep(record, arguments.record)


def _model(folder: Path | None, variant: str) -> Method:
    if folder is None or not (folder / store.DESCRIPTION).is_file():
        return methods.create(f"lantern-topics:{variant}", bundles=str(folder or ""))
    model = methods.load(folder)
    if model.task is not tasks.TOPICS:
        raise DataError(f"{folder} holds {model.name}, which gives no topics.")
    return model
