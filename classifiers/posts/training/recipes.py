"""How each language's bundle is made, from the pretrained encoder to the calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from safetensors.numpy import save

from classifiers.posts.bundle import Bundle, encode_changes
from classifiers.posts.encoders import ENCODERS
from classifiers.posts.training.calibrate import calibrate
from classifiers.posts.training.examples import load_examples
from classifiers.posts.training.false_alarms import false_alarms
from classifiers.posts.training.lexicons import with_flagged_lexicon, with_forum_lexicon
from classifiers.posts.training.loop import Recipe, fit
from classifiers.posts.training.mixture import Sources


@dataclass(frozen=True, slots=True)
class Plan:
    stages: tuple[Recipe, ...]
    last_stage_runs: int
    calibrated_on: tuple[str, ...]
    add_lexicon: Callable[[Bundle, Sources], Bundle]


PLANS = {
    "en": Plan(
        stages=(
            Recipe(
                {"labelled": 0.48, "assessed": 0.035, "written_en": 0.055, "buried_en": 0.1, "forums": 0.33},
                steps=2250,
                rate=2.5e-4,
            ),
            Recipe(
                {"labelled": 0.42, "assessed": 0.025, "written_en": 0.075, "buried_en": 0.15, "forums": 0.17}
                | {"ordinary": 0.04, "false_alarms": 0.105, "comments": 0.015},
                steps=1600,
                rate=1.6e-4,
                seed=1,
            ),
        ),
        last_stage_runs=2,
        calibrated_on=("labelled", "assessed", "written_en"),
        add_lexicon=with_forum_lexicon,
    ),
    "es": Plan(
        stages=(
            Recipe(
                {"labelled": 0.5, "assessed": 0.04, "written_en": 0.07, "buried_en": 0.04, "forums": 0.25}
                | {"written_es": 0.035, "tweets": 0.025, "buried_es": 0.04},
                steps=1000,
                rate=1.5e-4,
                frozen_layers=4,
                step_tokens=2400,
            ),
            Recipe(
                {"labelled": 0.28, "assessed": 0.02, "written_en": 0.18, "forums": 0.07}
                | {"written_es": 0.21, "tweets": 0.1, "buried_es": 0.14},
                steps=870,
                rate=1e-4,
                frozen_layers=4,
                step_tokens=2400,
                seed=1,
            ),
        ),
        last_stage_runs=1,
        calibrated_on=("written_es", "tweets"),
        add_lexicon=with_flagged_lexicon,
    ),
}


def train(
    language: str, data: Path, out: Path, start: Bundle | None = None, steps: int | None = None, seed: int = 0
) -> Bundle:
    """From `start`, only the last stage runs. `steps` sets the length of each stage."""
    plan = PLANS[language]
    sources, dev = load_examples(data, "train"), load_examples(data, "dev")

    def run(bundle: Bundle, stage: Recipe, number: int = 0) -> Bundle:
        recipe = replace(stage, steps=steps or stage.steps, seed=stage.seed + seed + number)
        return fit(bundle, sources, recipe, lambda unfinished: unfinished.save(out / "checkpoint"))

    *early, last = plan.stages
    bundle = start or reduce(run, early, Bundle(language, ENCODERS[language], save({})))
    if "false_alarms" in last.shares:
        sources["false_alarms"] = false_alarms(bundle, sources["forums"])
    bundle = average([run(bundle, last, number) for number in range(plan.last_stage_runs)])
    bundle = calibrate(plan.add_lexicon(bundle, sources), dev, plan.calibrated_on)
    bundle.save(out)
    return bundle


def average(bundles: Sequence[Bundle]) -> Bundle:
    """Of runs from one start. The mean of their weights does better than each, at the cost of one."""
    first, *others = bundles
    weights, pretrained = first.weights(), first.encoder.weights()
    for count, other in enumerate(others, 2):
        for name, weight in other.weights().items():
            weights[name] = weights[name] + (weight - weights[name]) / count
    records = (*first.training, *(other.training[-1] for other in others))
    return replace(first, changes=encode_changes(weights, pretrained), training=records)
