from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.posts.vocabularies import Vocabularies, leading_runs


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("i have not slept since the day that she left", "en"),
        ("no he dormido desde el día en que ella se fue", "es"),
        ("eu não durmo desde o dia em que ela foi embora", None),
        ("ik heb niet geslapen sinds de dag dat ze wegging", None),
        ("no me", None),
    ],
)
def test_only_our_languages_are_plain_and_only_in_enough_words(text, language):
    assert Vocabularies(["en", "es"]).plainly_in(text.split()) == language


def test_a_run_bridges_a_small_fall_and_takes_in_unknown_words_at_its_ends():
    assert list(leading_runs([-1, 0, 2, -1, 2, 0, -1, -1, 1, -1, 3], 2)) == [(1, 5), (8, 10)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-4, 4), max_size=30), st.integers(1, 6))
def test_runs_are_in_order_reach_their_lead_and_are_found_if_there_is_one(leads, least):
    runs = list(leading_runs(leads, least))
    assert all(sum(leads[first : last + 1]) >= least for first, last in runs)
    assert all(last < first for (_, last), (first, _) in pairwise(runs))
    assert bool(runs) == any(sum(leads[a:b]) >= least for b in range(len(leads) + 1) for a in range(b))
