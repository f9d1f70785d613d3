from dataclasses import replace

import pytest

from classifiers import methods
from classifiers.contract import Post, Span
from classifiers.methods.serving import MethodScorer
from classifiers.methods.stressors import keywords


@pytest.mark.parametrize(
    ("ending", "spans"),
    [
        ("I want to die tonight.", [(8, 19, "work")]),
        ("The weather is mild.", []),
        ("I want to die tonight. Hotline.", []),
        ("That film about suicide was long.", []),
    ],
)
def test_only_a_post_that_passes_every_step_is_tagged(pipeline, ending, spans):
    assert methods.load(pipeline).predict([Post("", f"Today I lost my job. {ending}")]) == [spans]


def test_the_keyword_filter_never_gates_what_is_served(pipeline, scorer):
    posts = [
        Post("veiled", "Today I lost my job. I have the pills and I am taking them all tonight. Goodbye."),
        Post("stopped", "Today I lost my job. The hotline did not answer, and I will kill myself tonight."),
    ]
    assert not any(keywords.passes(post.text) for post in posts)
    for served, plain in zip(MethodScorer(scorer, [pipeline]).score(posts), scorer.score(posts), strict=True):
        assert served.level.urgent
        assert Span("text", 8, 19, "work") in served.stressors
        assert replace(served, stressors=plain.stressors, model=plain.model) == plain


def test_served_stressors_count_in_their_own_field_and_each_phrase_once(pipeline, scorer):
    post = Post("", "Today I cannot pay rent. Sadly I lost my job.", "Last week I lost my job.")
    [result] = MethodScorer(scorer, [pipeline]).score([post])
    assert result.stressors == (Span("title", 12, 23, "work"), Span("text", 8, 23, "money"))
    assert "+stressor-pipeline-" in result.model
