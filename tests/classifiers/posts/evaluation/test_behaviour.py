from dataclasses import replace

from classifiers.contract import Level, Result
from classifiers.posts.evaluation.behaviour import is_right

ROW = {"levels": ["none", "low"], "other_at_risk": True, "distress": None}
RESULT = Result("1", "test", level=Level.LOW, other_at_risk=0.9, distress=0.9)


def test_a_hard_case_is_right_only_if_all_that_it_states_is():
    assert is_right(ROW, RESULT)
    assert not is_right(ROW, replace(RESULT, level=Level.MODERATE))
    assert not is_right(ROW, replace(RESULT, other_at_risk=0.01))
    assert not is_right(ROW | {"distress": False}, RESULT)


def test_a_hard_case_that_was_not_scored_is_wrong():
    assert not is_right(ROW, replace(RESULT, level=None))
