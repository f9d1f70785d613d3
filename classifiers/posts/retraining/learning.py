"""Trains a bundle further on a team's lessons, and calibrates it again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from safetensors.numpy import load, save

from classifiers.posts import lexicon
from classifiers.posts.bundle import Bundle
from classifiers.posts.reader import Reader
from classifiers.posts.retraining.apart import Report
from classifiers.posts.retraining.lessons import Lesson, rehearsal
from classifiers.posts.training.calibrate import fit_lines
from classifiers.posts.training.examples import Example
from classifiers.posts.training.loop import Recipe, fit

PASSES = 3
FEWEST_STEPS, MOST_STEPS = 40, 3000
_TEAM_SHARE = 0.65
_STEP_TOKENS = 1500
_CHARACTERS_PER_TOKEN = 4
_RATE = 1.2e-4
_ANCHOR = 1.0


def learn(start: Bundle, taught: Sequence[Lesson], held_back: Sequence[Lesson], report: Report) -> Bundle:
    """`held_back` calibrates, so it must come from other members than `taught`."""
    language = start.language
    team = [lesson.example() for lesson in taught]
    sources: dict[str, list[Example]] = defaultdict(list, team=team)
    sources[f"written_{language}"] = rehearsal(language)
    tokens = sum(len(example.text) for example in team) / _CHARACTERS_PER_TOKEN
    rehearsed = (1 - _TEAM_SHARE) / 2
    recipe = Recipe(
        {"team": _TEAM_SHARE, f"written_{language}": rehearsed, f"buried_{language}": rehearsed},
        steps=min(max(round(PASSES * tokens / _TEAM_SHARE / _STEP_TOKENS), FEWEST_STEPS), MOST_STEPS),
        rate=_RATE,
        frozen_layers=start.encoder.shape().layers // 3,
        step_tokens=_STEP_TOKENS,
        anchor=_ANCHOR,
    )
    trained = fit(start, sources, recipe, progress=lambda step: report(step / recipe.steps))
    lexicons = {name: table for name, table in load(start.changes).items() if name in lexicon.NAMES}
    trained = replace(trained, changes=save(load(trained.changes) | lexicons))
    return _recalibrated(trained, [lesson.example() for lesson in held_back if lesson.level])


def _recalibrated(bundle: Bundle, examples: Sequence[Example]) -> Bundle:
    """Corrects the old calibration, so that a few posts can move it only a little."""
    if not examples:
        return bundle
    old = bundle.calibration
    readings = Reader(bundle, "cpu", threads=1).read([example.text for example in examples])
    log_odds = [reading.at_least.astype(float) * old.slope + old.shifts for reading in readings]
    slope, *shifts = fit_lines([(odds, e.at_least) for odds, e in zip(log_odds, examples, strict=True)])
    moved = (np.multiply(old.shifts, slope) + shifts).round(3)
    calibration = replace(old, slope=round(old.slope * slope, 3), shifts=tuple(moved.tolist()))
    return replace(bundle, calibration=calibration)
