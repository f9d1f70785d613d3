from hypothesis import given
from hypothesis import strategies as st

from classifiers.contract import Level
from classifiers.posts.training.examples import from_tweet


def targets(suicidal, level=None):
    return from_tweet({"text": "hola", "suicidal": suicidal}, {"level": level} if level else {}).at_least


def test_a_tweet_without_a_model_label_teaches_nothing_about_urgency():
    assert targets(False) == (0, None, None)


def test_the_authors_outweigh_the_model_on_whether_a_tweet_is_flagged():
    assert targets(True, "none")[0] > 0.5 > targets(False, "low")[0] > 0


def test_a_tweet_that_the_model_found_urgent_is_never_taught_as_harmless():
    assert targets(False, "moderate") == (1, 1, 0)


@given(st.booleans(), st.sampled_from(Level))
def test_a_higher_level_is_never_likelier_than_a_lower_one(suicidal, level):
    low, moderate, severe = targets(suicidal, level)
    assert 1 >= low >= moderate >= severe >= 0
