"""How each language's bundle is made, from the pretrained encoder to the calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from safetensors.numpy import save

from classifiers.posts.bundle import Bundle, encode_changes
from classifiers.posts.encoders import ENCODERS, TEACHER, ModelError
from classifiers.posts.training.calibrate import calibrate
from classifiers.posts.training.examples import load_examples
from classifiers.posts.training.false_alarms import false_alarms
from classifiers.posts.training.lexicons import with_flagged_lexicons, with_forum_lexicon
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
                {
                    "labelled": 0.48,
                    "assessed": 0.015,
                    "excerpts": 0.065,
                    "written_en": 0.08,
                    "buried_en": 0.09,
                }
                | {"forums": 0.24, "ordinary": 0.02, "comments": 0.01},
                steps=4500,
                rate=2.4e-4,
                step_tokens=4400,
            ),
            Recipe(
                {"labelled": 0.44, "assessed": 0.012, "excerpts": 0.03, "written_en": 0.12, "buried_en": 0.07}
                | {"forums": 0.32, "ordinary": 0.008},
                steps=1200,
                rate=2.2e-4,
                step_tokens=4000,
                seed=103,
                nudge=0.8,
            ),
            Recipe(
                {"labelled": 0.27, "assessed": 0.015, "excerpts": 0.04, "written_en": 0.21, "buried_en": 0.1}
                | {"framed_en": 0.16, "forums": 0.15, "ordinary": 0.015, "false_alarms": 0.03}
                | {"comments": 0.01},
                steps=1500,
                rate=1.6e-4,
                seed=1,
                nudge=1.0,
            ),
        ),
        last_stage_runs=2,
        calibrated_on=("labelled", "assessed"),
        add_lexicon=with_forum_lexicon,
    ),
    "es": Plan(
        stages=(
            Recipe(
                {"labelled": 0.4, "assessed": 0.02, "excerpts": 0.04, "written_en": 0.12, "forums": 0.17}
                | {"written_es": 0.15, "tweets": 0.03, "buried_es": 0.07},
                steps=2000,
                rate=1.5e-4,
                frozen_layers=4,
                step_tokens=2400,
            ),
            Recipe(
                {"translated": 0.2, "translated_excerpts": 0.05, "written_es": 0.27, "buried_es": 0.22}
                | {"tweets": 0.025, "written_en": 0.12, "labelled": 0.08, "excerpts": 0.035},
                steps=2000,
                rate=1.2e-4,
                frozen_layers=4,
                step_tokens=2400,
                seed=1,
                nudge=1.5,
            ),
        ),
        last_stage_runs=1,
        calibrated_on=("translated", "labelled", "written_es", "tweets"),
        add_lexicon=with_flagged_lexicons,
    ),
}


_TEACHING = Recipe(
    {"labelled": 0.84, "assessed": 0.045, "excerpts": 0.045, "written_en": 0.07},
    steps=1200,
    rate=1e-4,
    frozen_layers=4,
    step_tokens=2200,
    seed=7,
)
_DISTILLING = Recipe(
    {"taught_labelled": 0.34, "taught_forums": 0.28, "written_en": 0.13, "buried_en": 0.1, "excerpts": 0.03}
    | {"framed_en": 0.08, "assessed": 0.008, "false_alarms": 0.015, "ordinary": 0.017},
    steps=1500,
    rate=1.5e-4,
    seed=54,
)


def train(
    language: str,
    data: Path,
    out: Path,
    start: Bundle | None = None,
    steps: int | None = None,
    seed: int = 0,
    with_teacher: bool = False,
) -> Bundle:
    """From `start`, only the last stage runs, which `with_teacher` is the distilling.

    `steps` sets the length of each stage.
    """
    if with_teacher and language != "en":
        raise ModelError("There is a teacher for English only.")
    plan = PLANS[language]
    if with_teacher:
        TEACHER.file("model.safetensors")  # So that a missing one fails now, and not in two hours.
    sources, dev = load_examples(data, "train"), load_examples(data, "dev")

    def run(bundle: Bundle, stage: Recipe, number: int = 0, teacher: Bundle | None = None) -> Bundle:
        recipe = replace(stage, steps=steps or stage.steps, seed=stage.seed + seed + number)
        checkpoint = out / ("teacher" if stage is _TEACHING else "checkpoint")
        return fit(bundle, sources, recipe, lambda unfinished: unfinished.save(checkpoint), teacher=teacher)

    *early, last = plan.stages
    bundle = start or reduce(run, early, Bundle(language, ENCODERS[language], save({})))
    if "false_alarms" in last.shares:
        sources["false_alarms"] = false_alarms(bundle, sources["forums"])
    if not (start and with_teacher):
        bundle = average([run(bundle, last, number) for number in range(plan.last_stage_runs)])
    if with_teacher:
        student = run(bundle, _DISTILLING, teacher=run(Bundle(language, TEACHER, save({})), _TEACHING))
        bundle = average([bundle, student])  # Alone, the student finds fewer stressors on dev.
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
