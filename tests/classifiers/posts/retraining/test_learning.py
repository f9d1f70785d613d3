from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load, save

from classifiers.contract import Level, Post, Span
from classifiers.posts import channels, lexicon
from classifiers.posts.bundle import Bundle
from classifiers.posts.reader import Reader
from classifiers.posts.retraining import learning
from classifiers.posts.retraining.errands import BundleScorer
from classifiers.posts.retraining.lessons import Lesson
from classifiers.posts.training.examples import from_triage
from classifiers.posts.training.loop import Recipe, fit

GOODBYE = Lesson(Post("", "my last post"), Level.SEVERE, ())
JOB = Lesson(Post("", "i lost my job today"), Level.LOW, (Span("text", 2, 13, "work"),))


@pytest.fixture
def start(tiny_encoder, invented, monkeypatch):
    """A barely trained model, and a recipe scaled to it."""
    for name, value in {"_RATE": 5e-3, "_STEP_TOKENS": 60, "FEWEST_STEPS": 80}.items():
        monkeypatch.setattr(learning, name, value)
    sources = {"labelled": [], "forums": [], "written_en": [from_triage(row) for row in invented]}
    bundle = fit(Bundle("en", tiny_encoder, save({})), sources, Recipe({"written_en": 1}, 10, 5e-3, 0, 200))
    table = np.ones((len(tiny_encoder.weights()["words.weight"]) + 1, 1 + len(channels.FORUMS)), np.float16)
    return replace(bundle, changes=save(load(bundle.changes) | {lexicon.FORUMS: table}))


def test_it_learns_the_team_s_levels_and_stressors_and_keeps_its_topics(start, monkeypatch):
    shares = []
    learnt = learning.learn(start, [GOODBYE, JOB], [], shares.append)
    results = BundleScorer(learnt).score([GOODBYE.post, JOB.post])
    assert [(r.level, r.stressors) for r in results] == [(x.level, x.stressors) for x in (GOODBYE, JOB)]
    assert (shares[0], shares[-1]) == (1 / 80, 1)
    assert lexicon.FORUMS in load(learnt.changes)

    monkeypatch.setattr(learning, "_ANCHOR", 0)
    loose = learning.learn(start, [GOODBYE, JOB], [], shares.append)
    before, held, free = (Reader(b, "cpu").read([JOB.post.text])[0].forums for b in (start, learnt, loose))
    assert np.abs(held - before).sum() < np.abs(free - before).sum() / 2


def test_calibration_follows_the_lessons_that_were_held_back(start, monkeypatch):
    monkeypatch.setattr(learning, "FEWEST_STEPS", 1)

    def urgency(level):
        learnt = learning.learn(start, [JOB], [replace(GOODBYE, level=level)] * 20, lambda share: None)
        return BundleScorer(learnt).score([GOODBYE.post])[0].urgency

    assert urgency(Level.NONE) < 0.3 < 0.7 < urgency(Level.SEVERE)
