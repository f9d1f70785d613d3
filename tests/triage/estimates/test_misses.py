import pytest
from scipy import stats

from benchmarks.miss_rate import Period, coverage
from triage.estimates.misses import Stratum, Verdicts, false_alarms, share_missed

CAUGHT = Stratum(500, [Verdicts(1, 500, 450, 30)], rushed=True)


def clear(posts, *verdicts):
    return Stratum(posts, [Verdicts(*each) for each in verdicts], sampled=True)


@pytest.mark.parametrize(
    "period",
    [Period(6000, 0.1), Period(30_000, 0.02), Period(300_000, 0.3), Period(30_000, 0.1, (0.01, 0.1), 0.3)],
)
def test_intervals_hold_the_truth_and_estimates_centre_on_it(period):
    missed, alarms = coverage(period, runs=600)
    assert missed.told > 0.9
    assert min(missed.covered, alarms.covered) > 0.93
    assert missed.typical.value == pytest.approx(period.missed, rel=0.15)


def test_when_every_post_is_read_the_intervals_are_the_exact_ones():
    strata = [CAUGHT, clear(1000, (1, 1000, 50))]
    assert share_missed(strata) == pytest.approx((0.1, *stats.binomtest(50, 500).proportion_ci()))
    poisson = stats.chi2.ppf([0.025, 0.975], [60, 62]) / 2
    assert false_alarms(strata, shifts=10) == pytest.approx((3, *poisson / 10))


def test_finding_no_miss_does_not_rule_one_out():
    estimate = share_missed([CAUGHT, clear(5000, (0.02, 100, 0))])
    assert estimate.value == estimate.low == 0
    assert estimate.high > 0.2


def test_a_post_stands_for_more_the_smaller_its_chance_and_the_fewer_are_read():
    assert share_missed([CAUGHT, clear(2000, (0.1, 100, 5), (1, 1000, 0))]).value == pytest.approx(50 / 500)
    assert share_missed([CAUGHT, clear(6000, (0.1, 100, 5), (1, 1000, 0))]).value == pytest.approx(150 / 600)


@pytest.mark.parametrize(
    "strata",
    [
        [],
        [CAUGHT, clear(100, (0.2, 19, 0))],
        [CAUGHT, clear(50_000, (0.001, 50, 0))],
        [CAUGHT, clear(5000, (0.02, 100, 0)), Stratum(3000, [])],
    ],
    ids=["no posts", "few reviews", "thin sample", "many posts of a kind that nobody read"],
)
def test_there_can_be_too_little_to_tell(strata):
    assert share_missed(strata) is None


def test_a_model_that_catches_nothing_is_not_excused_for_want_of_data():
    assert share_missed([clear(5000, (0.02, 100, 20))]).low > 0.9
