import pytest

from triage import jobs
from triage.models import Pulse
from worker import vitals


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(vitals, "time", Clock())
    return vitals.time


def test_a_job_is_stuck_for_as_long_as_no_query_of_its_returns(db, clock):
    with vitals.watching(jobs.SCORE):
        clock.now = 100
        assert vitals.slowest().stuck_for == 100
        Pulse.objects.count()
        assert vitals.slowest().stuck_for == 0
    assert vitals.slowest() is None


def test_loading_a_model_and_training_are_not_hangs(clock):
    with vitals.watching(jobs.SCORE):
        with vitals.pausing(600):
            clock.now = 500
            assert vitals.slowest().stuck_for == 0
        clock.now = 505
        assert vitals.slowest().stuck_for == 5
    with vitals.watching(jobs.TRAIN):
        clock.now = 100_000
        assert vitals.slowest().stuck_for == 0
