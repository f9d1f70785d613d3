from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers import methods
from classifiers.contract import Post
from classifiers.methods.disorders.behaviour import figures, with_name, with_synonyms


@pytest.mark.parametrize(
    ("name", "title", "text"),
    [("", "again", "I am , and anxious"), ("illness", "illness again", "I am illness, and anxious")],
)
def test_only_the_name_of_the_posts_own_disorder_changes(name, title, text):
    post = Post("", "I am depressed, and anxious", "DEPRESSION again")
    assert with_name(post, "depression", name) == Post("", text, title)
    assert with_name(post, "none", name) == post


@given(st.integers(0, 400), st.integers(0, 9))
def test_synonyms_replace_a_tenth_of_the_words_within_bounds(count, seed):
    post = with_synonyms(Post("", "big " * count, "big " * count), {"big": ["large"]}, Random(seed))
    assert post.text.count("large") == min(max(count // 10, 4), 30, count)
    assert post.title.count("large") == min(max(count // 10, 1), 5, count)
    assert post.text.replace("large", "big") == "big " * count


def test_synonyms_neither_touch_stop_words_nor_remove_or_add_a_disorders_name():
    synonyms = {"the": ["a"], "anxious": ["uneasy"], "low": ["depressed"]}
    post = Post("", "the anxious low")
    assert with_synonyms(post, synonyms, Random(0)) == post


def test_a_model_that_leans_on_the_name_fails_as_more_names_change(trained, forum):
    model = methods.load(trained)
    found = figures(model, forum.examples(model.task), {"big": ["large"]}, 0)
    f1 = {name: figure.value for name, figure in found.items()}
    assert f1["unchanged"] == f1["synonyms 100%"] == 1
    assert (
        1 > f1["name swapped 10%"] > f1["name swapped 50%"] > f1["name swapped 100%"] == pytest.approx(1 / 3)
    )
    assert max(f1["name removed 100%"], f1["name generic 100%"]) < 0.7
