from dataclasses import replace
from random import Random

import numpy as np
import pytest

from classifiers import methods
from classifiers.contract import History, MemberPost, Post
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.short_profile.stack import significant
from tests.classifiers.methods.invented_members import (
    WORDS,
    assert_learnt_and_reloads,
    chances,
    members,
    text,
    write_rows,
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("posts"), Random(0)
    rows = [{"text": text(level, random), "level": level} for level in [*WORDS] * 15]
    write_rows(folder / "triage_model_labelled.jsonl", rows)
    return Data(folder)


def test_the_selector_learns_saves_and_reloads(data, tmp_path):
    model = methods.create("short-profile-posts")
    model.train(data.examples(tasks.RELEVANCE), data)
    model.save(tmp_path)
    harmless, risky = methods.load(tmp_path).predict(
        [Post("", text(level, Random(1))) for level in ("none", "severe")]
    )
    assert harmless < 0.5 < risky


@pytest.mark.parametrize("variant", ["all", "stacked", "selected-001", "full-bow", "cnn"])
def test_a_variant_learns_saves_and_reloads(variant, data, tmp_path):
    model = methods.create(f"short-profile:{variant}")
    model.train(members(90 if variant == "cnn" else 30), data)
    assert_learnt_and_reloads(model, tmp_path)


def test_harmless_posts_move_the_full_profile_but_not_the_short_one(data):
    history = members(3)[2].item
    padded = replace(history, posts=(*history.posts, *[MemberPost(text("none", Random(2)))] * 20))
    moves = []
    for variant in ("bow", "full-bow"):
        model = methods.create(f"short-profile:{variant}")
        model.train(members(15), data)
        moves.append(np.ptp(chances(model, [history, padded])[:, 1]))
    assert moves[0] == 0 < 0.01 < moves[1]


def test_images_alone_can_tell_members_apart(data):
    def member(score):
        return History("", (MemberPost("Look", image_scores=(score,)),))

    model = methods.create("short-profile:images+snpsy")
    model.train([tasks.Example(member(n / 9), tasks.MemberLabel(n > 4, n > 4)) for n in range(10)], data)
    low, high = chances(model, [member(0.1), member(0.9)])[:, 1]
    assert low < 0.5 < high


def test_selection_keeps_what_differs_between_the_classes():
    labels = np.arange(60) % 2 == 0
    features = np.random.default_rng(0).normal(size=(60, 600))
    features[:, [3, 550]] += 3 * labels[:, None]
    features[:, 7] = 0
    assert significant(features, labels, 1e-6).tolist() == [3, 550]
