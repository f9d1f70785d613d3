from hypothesis import given
from hypothesis import strategies as st

from classifiers.posts.decode import Stressor, weighed

JOB, BOSS, RENT = Stressor(0, 3, "work", 0.9), Stressor(5, 9, "work", 0.6), Stressor(11, 15, "money", 0.5)


def test_a_new_kind_of_trouble_comes_before_a_second_mention_of_one():
    assert [stressor.start for stressor in weighed([BOSS, RENT, JOB], 9)] == [0, 11, 5]


def test_a_trouble_counts_for_less_in_a_calm_post():
    [calm], [distressed] = weighed([JOB], -9), weighed([JOB], 9)
    assert calm.strength < 0.3 < 0.89 < distressed.strength


@given(st.lists(st.tuples(st.sampled_from(["work", "money"]), st.floats(0.2, 1))), st.floats(-50, 50))
def test_weighing_keeps_every_span_and_strengthens_none(candidates, distress):
    stressors = [Stressor(at, at + 1, *candidate) for at, candidate in enumerate(candidates)]
    found = weighed(stressors, distress)
    assert sorted(stressor.start for stressor in found) == list(range(len(stressors)))
    assert all(0 < stressor.strength <= stressors[stressor.start].strength for stressor in found)
    assert found == sorted(found, key=lambda stressor: -stressor.strength)
