"""How each language's bundle is made, from the pretrained encoder to the calibration."""

from dataclasses import dataclass, replace
from pathlib import Path

from safetensors.numpy import save

from classifiers.posts.bundle import Bundle
from classifiers.posts.encoders import ENCODERS
from classifiers.posts.training.calibrate import calibrate, with_lexicon
from classifiers.posts.training.examples import load_examples
from classifiers.posts.training.loop import Recipe, fit


@dataclass(frozen=True, slots=True)
class Plan:
    stages: tuple[Recipe, ...]
    calibrated_on: tuple[str, ...]
    lexicon: bool


PLANS = {
    "en": Plan(
        stages=(
            Recipe(
                {"labelled": 0.44, "assessed": 0.04, "written_en": 0.03, "buried_en": 0.09, "forums": 0.4},
                steps=2000,
                rate=2.5e-4,
            ),
        ),
        calibrated_on=("labelled", "assessed", "written_en"),
        lexicon=True,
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
        ),
        calibrated_on=("written_es", "tweets"),
        lexicon=False,  # There are no Spanish posts with topics to fit one on.
    ),
}


def train(
    language: str, data: Path, out: Path, start: Bundle | None = None, steps: int | None = None, seed: int = 0
) -> Bundle:
    """From `start`, only the last stage runs. `steps` sets the length of each stage."""
    plan = PLANS[language]
    sources, dev = load_examples(data, "train"), load_examples(data, "dev")
    bundle = start or Bundle(language, ENCODERS[language], save({}))
    for stage in plan.stages[-1:] if start else plan.stages:
        recipe = replace(stage, steps=steps or stage.steps, seed=stage.seed + seed)
        bundle = fit(bundle, sources, recipe, lambda unfinished: unfinished.save(out / "checkpoint"))
    if plan.lexicon:
        bundle = with_lexicon(bundle, sources)
    bundle = calibrate(bundle, dev, plan.calibrated_on)
    bundle.save(out)
    return bundle
