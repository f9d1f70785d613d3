from dataclasses import replace
from datetime import timedelta

import pytest

from classifiers import methods
from classifiers.contract import MemberPost
from classifiers.methods.data import Data
from tests.classifiers.methods.invented_members import (
    LAST,
    WORDS,
    assert_learnt_and_reloads,
    chances,
    members,
)

SMALL = {
    "doc2vec_width": 12,
    "doc2vec_epochs": 40,
    "width": 8,
    "ensemble": 1,
    "epochs": 8,
    "batch": 12,
    "rate": 0.02,
}


def trained(variant, folder):
    model = methods.create(f"c-attention:{variant}", **SMALL)
    model.train(members(48), Data(folder))
    return model


@pytest.mark.parametrize("variant", ["doc2vec", "encoder"])
def test_it_learns_saves_and_reloads(tmp_path, variant):
    assert_learnt_and_reloads(trained(variant, tmp_path), tmp_path)


@pytest.mark.parametrize(("variant", "days"), [("30-days", 30), ("six-months", 182)])
def test_a_post_counts_inside_the_window_and_not_before_it(tmp_path, variant, days):
    model, calm = trained(variant, tmp_path), members(1)[0].item
    posts = (MemberPost(WORDS["severe"], created_at=LAST - timedelta(age)) for age in (days, days + 1))
    inside, outside = (replace(calm, posts=(*calm.posts, post)) for post in posts)
    assert (chances(model, [outside]) == chances(model, [calm])).all()
    assert (chances(model, [inside]) != chances(model, [calm])).any()
