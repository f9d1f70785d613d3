"""The worker's steps, with the child process left out. tests/browser runs them with it."""

from unittest.mock import Mock

import pytest

from classifiers.posts.retraining import errands
from classifiers.posts.retraining.apart import Crashed, Killed
from tests.learning import FILES, allow, compared, in_shadow, judged
from triage.actions import registry, retraining
from triage.models.registry import Bundle, Language, Progress, Retraining, Standing
from worker import candidates


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(candidates, "run_apart", lambda work, watch=None: work(watch))


@pytest.fixture
def started(forum, moderator, admin, monkeypatch):
    for name in ("FEWEST_POSTS", "FEWEST_MEMBERS", "FEWEST_CORRECTIONS"):
        monkeypatch.setattr(retraining, name, 1)
    judged(forum, moderator, "ash", "LOW", "severe")
    retraining.start(language=Language.EN, actor=admin)


def test_a_retraining_that_crashes_once_ends_well(started, monkeypatch):
    crashes = [Crashed("MemoryError")]

    def retrain(*arguments):
        if crashes:
            raise crashes.pop()
        return FILES

    monkeypatch.setattr(errands, "retrain", retrain)
    candidates.retrain()
    candidates.retrain()
    assert Retraining.objects.values_list("progress", "attempts", "lessons__member__external_id").get() == (
        Progress.DONE,
        2,
        "ash",
    )


def test_a_retraining_fails_with_the_reason_when_too_little_is_left(started, forum):
    allow(forum, allowed=False)
    candidates.retrain()
    assert "too little to learn from" in Retraining.objects.get(progress=Progress.FAILED).problem


def test_a_damaged_bundle_is_refused_with_the_reason(db):
    shipped = errands.shipped("en")
    registry.add(files=(shipped.description(), shipped.changes[:-1]))
    candidates.check()
    assert "checksum is wrong" in Bundle.objects.get(standing=Standing.REFUSED).problem


def test_a_check_that_is_killed_refuses_nothing(db, monkeypatch):
    monkeypatch.setattr(errands, "examine", Mock(side_effect=Killed))
    registry.add(files=FILES)
    with pytest.raises(Killed):
        candidates.check()
    assert Bundle.objects.get().standing == Standing.CHECKING


def test_a_candidate_that_is_damaged_in_shadow_holds_up_no_other(forum, moderator):
    damaged, other = in_shadow(), in_shadow()
    judged(forum, moderator, "ash", "LOW")
    compared(other)
    Bundle.objects.update(compared_at=None, compared_with=errands.shipped("en").version)
    candidates.compare()
    assert Bundle.objects.get(standing=Standing.REFUSED) == damaged
    assert Bundle.objects.get(pk=other.pk).compared_at
