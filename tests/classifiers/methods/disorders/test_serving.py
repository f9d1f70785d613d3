from dataclasses import replace

import pytest

from classifiers import methods
from classifiers.contract import TOPICS, Post
from classifiers.methods.disorders.method import Disorder
from classifiers.methods.serving import MethodScorer
from classifiers.posts.encoders import ModelError

POSTS = [Post("1", "It is about ptsd today", "My ptsd"), Post("2", "I will kill myself tonight.")]


def test_topics_come_from_the_method_and_all_else_from_the_default(trained, scorer):
    results, own = MethodScorer(scorer, [trained]).score(POSTS), methods.load(trained).predict(POSTS)
    for served, plain, chances in zip(results, scorer.score(POSTS), own, strict=True):
        assert replace(served, topics=plain.topics, model=plain.model) == plain
        assert tuple(served.topics) == TOPICS
        assert served.topics["suicide"] == plain.topics["suicide"]
        rest = 1 - sum(plain.topics[topic] for topic in TOPICS if topic not in chances)
        assert served.topics["ptsd"] == pytest.approx(chances["ptsd"] * rest, abs=1e-5)
        assert sum(served.topics.values()) <= 1


def test_a_post_that_is_not_scored_or_not_english_is_left_alone(trained, scorer):
    posts = [Post("1", "😀"), Post("2", "No puedo más con esta vida, y no sé a quién pedir ayuda.")]
    assert MethodScorer(scorer, [trained]).score(posts) == scorer.score(posts)


def test_a_method_that_fails_leaves_the_defaults_reading_and_logs_no_text(
    trained, scorer, monkeypatch, caplog
):
    def fail(self, posts):
        raise ValueError(posts[1].text)

    monkeypatch.setattr(Disorder, "predict", fail)
    assert MethodScorer(scorer, [trained]).score(POSTS) == scorer.score(POSTS)
    assert "ValueError" in caplog.text
    assert POSTS[1].text not in caplog.text


def test_folders_that_cannot_be_served_are_refused(trained, scorer, tmp_path):
    with pytest.raises(ModelError, match="at most"):
        MethodScorer(scorer, [trained, trained])
    methods.create("stressor-relevance:keywords").save(tmp_path)
    with pytest.raises(ModelError, match="neither stressors nor topics"):
        MethodScorer(scorer, [tmp_path])
