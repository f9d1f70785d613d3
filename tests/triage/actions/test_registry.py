import pytest

from tests.factories import decide, post
from tests.learning import FILES, PASSED, Reworded, compared, in_shadow, judged
from triage.actions import consent, registry, rereading
from triage.errors import Refused
from triage.models import AuditEntry, Case, Concern, Event, Outcome, Score, Via
from triage.models.registry import Bundle, BundleFile, Lesson, Retraining, ShadowScore, Standing
from triage.selectors import comparison
from triage.selectors.registry import live_bundle


@pytest.fixture
def decided(forum, moderator, monkeypatch):
    """Just enough to tell: the live model finds one severe post, misses one and raises a false alarm."""
    for name in ("FEWEST_SEVERE", "FEWEST_SEVERE_MEMBERS", "FEWEST_NOT_URGENT"):
        monkeypatch.setattr(comparison, name, 2)
    return [
        judged(forum, moderator, "found", "SEVERE plain"),
        judged(forum, moderator, "missed", "LOW veiled", "severe"),
        judged(forum, moderator, "false alarm", "MODERATE joke", "none"),
        judged(forum, moderator, "calm", "LOW calm"),
    ]


@pytest.fixture
def promote(admin):
    def promote(bundle=None):
        bundle = bundle or compared(in_shadow())
        registry.promote(bundle=bundle, actor=admin)
        return bundle

    return promote


def test_shadow_touches_no_score_and_no_case(decided, forum):
    post(forum, "LOW calm, and still open")
    before = [list(model.objects.order_by("pk").values()) for model in (Score, Case, Concern)]
    bundle = compared(in_shadow(), Reworded(calm="SEVERE"))
    assert [list(model.objects.order_by("pk").values()) for model in (Score, Case, Concern)] == before
    assert comparison.comparison(bundle).recent_called_urgent == (2, 4)


def test_a_better_candidate_is_promoted_and_that_is_audited(decided, promote, admin):
    bundle = promote(compared(in_shadow(), Reworded(veiled="SEVERE", MODERATE="")))
    assert live_bundle("en") == bundle
    entry = AuditEntry.objects.get(event=Event.MODEL_PROMOTED)
    assert (entry.actor_id, entry.details["found_before"], entry.details["found_now"]) == (admin.pk, 1, 2)


def test_finding_as_many_severe_posts_only_by_alerting_on_all_is_refused(decided, promote):
    with pytest.raises(Refused, match="At the same number of alerts, it finds fewer"):
        promote(compared(in_shadow(), Reworded(LOW="SEVERE", MODERATE="SEVERE")))
    assert live_bundle("en") is None


def test_ranking_severe_posts_first_without_calling_them_urgent_is_refused(decided, promote):
    with pytest.raises(Refused, match="calls fewer of the severe posts urgent"):
        promote(compared(in_shadow(), Reworded(LOW="", MODERATE="", SEVERE="LOW")))


def test_failing_the_hard_cases_is_refused(decided, promote):
    with pytest.raises(Refused, match="hard cases"):
        promote(compared(in_shadow(hard_cases=[{**PASSED[0], "right": 8}])))


def test_a_member_whom_either_model_learnt_from_is_not_compared_on(decided, promote, admin):
    run = Retraining.objects.create(language="en", started_by=admin, progress="done")
    learnt = compared(in_shadow(tokens=[str(run.token)]))
    promote(learnt)
    Lesson.objects.create(retraining=run, member=decided[0], revision=decided[0].scores.get().revision)
    with pytest.raises(Refused, match=r"too little to tell.* there are 1 severe"):
        promote()
    registry.roll_back(bundle=learnt, actor=admin)
    assert comparison.comparison(compared(Bundle.objects.get(pk=learnt.pk))).severe == 1


def test_an_erased_member_leaves_the_comparison(decided, forum):
    bundle = compared(in_shadow())
    consent.withdraw(forum=forum, member_id="found", via=Via.FORUM)
    assert (ShadowScore.objects.count(), comparison.comparison(bundle).severe) == (3, 1)


def test_a_comparison_that_is_old_or_with_another_model_does_not_count(decided, promote, wait):
    first, second = compared(in_shadow()), compared(in_shadow())
    wait(minutes=61)
    with pytest.raises(Refused, match="over an hour old"):
        promote(first)
    compared(second)
    promote(compared(first))
    with pytest.raises(Refused, match="not been compared"):
        promote(second)


def test_rollbacks_go_back_one_model_at_a_time_and_a_second_click_does_nothing(decided, promote, admin):
    first, second = promote(), promote()
    registry.roll_back(bundle=second, actor=admin)
    with pytest.raises(Refused, match="no longer live"):
        registry.roll_back(bundle=second, actor=admin)
    assert live_bundle("en") == first
    registry.roll_back(bundle=first, actor=admin)
    assert live_bundle("en") is None
    assert AuditEntry.objects.filter(event=Event.MODEL_ROLLED_BACK, actor_id=admin.pk).count() == 2


def test_refusing_a_live_model_brings_back_the_one_before(decided, promote):
    first, second = promote(), promote()
    registry.refuse(second, "Damaged.\0")
    assert live_bundle("en") == first
    assert Bundle.objects.get(standing=Standing.REFUSED).problem == "Damaged."
    assert not BundleFile.objects.filter(pk=second.pk).exists()


def test_a_twin_and_a_bundle_that_learnt_from_unknown_members_are_refused(db):
    first = in_shadow(version="en-same")
    assert in_shadow(version="en-same").problem == f"It is the same as model {first.pk}."
    assert "has no record" in in_shadow(tokens=["from another Lantern"]).problem


def test_candidates_are_limited_in_number(db):
    for _ in range(registry.MOST_CANDIDATES):
        registry.add(files=FILES)
    with pytest.raises(Refused, match="Promote or discard one first"):
        registry.add(files=FILES)


def test_a_new_model_raises_open_cases_and_never_lowers_one(decided, promote, forum, moderator, wait):
    rises, stays = post(forum, "LOW veiled", "rises"), post(forum, "MODERATE joke", "stays")
    decide(post(forum, "LOW veiled", "watched"), moderator, Outcome.NO_ACTION)
    promote()
    wait(minutes=20)
    for _ in range(2):
        while due := rereading.due():
            rereading.reread_some(due, Reworded(veiled="SEVERE", MODERATE=""))
        promote()
        wait(minutes=1)

    now = {case.pk: case for case in Case.objects.open()}
    assert {pk: case.level for pk, case in now.items()} == {rises.pk: "severe", stays.pk: "moderate"}
    assert not now[rises.pk].overdue
    assert now[stays.pk].deadline == stays.deadline
    assert [score.member_id for score in Score.objects.filter(model="reworded")] == [rises.member_id]
