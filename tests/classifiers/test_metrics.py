import numpy as np
import pytest
from sklearn.metrics import (
    cohen_kappa_score,
    f1_score,
    fbeta_score,
    precision_score,
    recall_score,
    roc_auc_score,
)

from classifiers import metrics


def test_kappa_and_f1_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.integers(0, 4, 200)
    given = np.clip(truth + random.integers(-1, 2, 200), 0, 3)
    confusion = metrics.confusion_tallies(truth, given, 4).sum(0)
    assert metrics.quadratic_kappa(confusion) == pytest.approx(
        cohen_kappa_score(truth, given, weights="quadratic")
    )
    assert metrics.macro_f1(confusion) == pytest.approx(f1_score(truth, given, average="macro"))


def test_the_interval_of_a_share_is_the_binomial_one_and_repeats():
    tallies = metrics.share_tallies([True, False] * 200)
    found = metrics.estimate(metrics.ratio, tallies, seed=1)
    assert (found.low, found.value, found.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.008)
    assert found == metrics.estimate(metrics.ratio, tallies, seed=1)


def test_calibration_error_is_the_gap_in_each_bin_weighted_by_its_size():
    tallies = metrics.reliability_tallies([1, 1, 1, 0, 0], [1.0, 1.0, 1.0, 1.0, 0.1])
    assert metrics.calibration_error(tallies.sum(0)) == pytest.approx(0.8 * 0.25 + 0.2 * 0.1)


@pytest.mark.parametrize(
    ("given", "exact", "by_overlap"),
    [
        ([(0, 10, "work")], 1, 1),
        ([(2, 12, "work")], 0, 1),
        ([(10, 12, "work")], 0, 0),
        ([(0, 10, "money")], 0, 0),
        ([(0, 4, "work"), (5, 10, "work")], 0, 2 / 3),
    ],
)
def test_a_true_span_is_matched_once_and_by_its_category(given, exact, by_overlap):
    posts = [([(0, 10, "work")], given)]
    found = [metrics.ratio(metrics.span_tallies(posts, mode).sum(0)) for mode in (True, False)]
    assert found == pytest.approx([exact, by_overlap])


def test_the_binary_measures_agree_with_scikit_learn_even_with_tied_scores():
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.3
    scores = (truth * 0.3 + random.random(300) * 0.7).round(1)
    given = scores >= 0.5
    confusion = metrics.confusion_tallies(truth, given, 2).sum(0)
    assert metrics.positive_f2(confusion) == pytest.approx(fbeta_score(truth, given, beta=2))
    assert metrics.precision(confusion) == pytest.approx(precision_score(truth, given))
    assert metrics.true_positive_rate(confusion) == pytest.approx(recall_score(truth, given))
    assert metrics.false_positive_rate(confusion) == pytest.approx(1 - recall_score(~truth, ~given))
    area = metrics.area_under_curve(truth, scores)
    assert area.low < area.value == pytest.approx(roc_auc_score(truth, scores))
    assert area.value < area.high < area.low + 0.15
