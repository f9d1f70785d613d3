from dataclasses import replace

import numpy as np
import pytest

from classifiers.contract import About, Level, Post, Span
from classifiers.posts.bundle import Calibration
from classifiers.posts.channels import FORUMS
from classifiers.posts.decode import Reading, Stressor
from classifiers.posts.results import is_close_call, to_result

CALM = Reading(np.full(3, -5.0), np.zeros(len(About)), -5, -5, np.zeros((2, len(FORUMS))), (0, 3), [])


def result(post=None, calibration=None, **changes):
    post = post or Post("1", "some text")
    return to_result(post, replace(CALM, **changes), calibration or Calibration(), "test", "en")


def test_a_threshold_moves_the_level_and_leaves_the_probabilities():
    odds = np.array([2, -0.4, -3])
    even, wary = result(at_least=odds), result(None, Calibration(thresholds=(0.5, 1.2, 2.5)), at_least=odds)
    assert (even.level, wary.level) == (Level.LOW, Level.MODERATE)
    assert even.probabilities == wary.probabilities


@pytest.mark.parametrize(
    ("odds", "level"),
    [([-1, -1, -1], Level.LOW), ([0.1, 0.1, -9], Level.MODERATE), ([0.1] * 3, Level.SEVERE)],
)
def test_a_chance_of_a_crisis_is_flagged_and_a_likely_level_is_never_lowered(odds, level):
    assert result(at_least=np.array(odds)).level is level


@pytest.mark.parametrize(("urgent", "close"), [(-2, False), (-0.1, True), (0.1, True), (2, False)])
def test_a_close_call_is_one_near_the_line_of_urgent(urgent, close):
    assert is_close_call(replace(CALM, at_least=np.array([9, urgent, -9])), Calibration()) is close


def test_shifts_cannot_make_a_probability_negative():
    found = result(None, Calibration(shifts=(-1, 0, 1)), at_least=np.zeros(3))
    assert min(found.probabilities.values()) >= 0
    assert sum(found.probabilities.values()) == pytest.approx(1)


def test_evidence_is_given_for_a_risk_to_the_writer_or_to_someone_else():
    assert not result(about=np.eye(len(About))[-1]).evidence
    assert result(about=np.eye(len(About))[-1], other=2).evidence
    assert result(about=np.eye(len(About))[-1], at_least=np.ones(3)).evidence


def test_a_passage_across_the_title_and_the_text_is_marked_in_both():
    found = result(Post("1", "my job", title="I lost"), stressors=[Stressor(2, 14, "work", 0.9)])
    assert found.stressors == (Span("title", 2, 6, "work"), Span("text", 0, 6, "work"))


def test_a_repeated_or_faint_stressor_is_left_out():
    candidates = [Stressor(0, 4, "money", 0.9), Stressor(5, 9, "money", 0.8), Stressor(10, 13, "work", 0.01)]
    assert result(Post("1", "Debt debt job"), stressors=candidates).stressors == (
        Span("text", 0, 4, "money"),
    )
