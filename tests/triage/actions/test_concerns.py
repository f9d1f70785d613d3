from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import decide, grant, post, run_timers, score_all, send
from triage.actions import claims, concerns, intake
from triage.models import Alert, Case, Cause, Outcome, State
from triage.selectors import queue

BAND = {"SEVERE": 1, "MODERATE": 2, "OTHER": 2, "FOREIGN": 2, "LOW": 3, "DISTRESS": 4, "fine": 5}


def order():
    return [case["member"] for case in queue.listing()]


def test_severe_comes_first_then_the_earliest_deadline_in_each_band(forum, wait):
    for text in ("DISTRESS", "LOW", "OTHER", "FOREIGN", "MODERATE UNSURE", "SEVERE", "fine"):
        post(forum, text, member=text)
        wait(minutes=5)
    assert order() == ["SEVERE", "OTHER", "FOREIGN", "MODERATE UNSURE", "LOW", "DISTRESS"]


def test_each_band_has_its_target(forum):
    cases = [post(forum, f"{text} UNSURE", member=text) for text in ("SEVERE", "OTHER", "LOW", "DISTRESS")]
    targets = [case.deadline and case.deadline - case.waiting_since for case in cases]
    assert targets == [timedelta(minutes=15), timedelta(hours=1), timedelta(hours=24), None]


def test_a_surer_score_goes_ahead_but_cannot_starve_an_older_one(forum, wait):
    post(forum, "SEVERE UNSURE", "old")
    wait(minutes=6)
    post(forum, "SEVERE UNSURE", "unsure")
    post(forum, "SEVERE", "sure")
    assert order() == ["old", "sure", "unsure"]


def test_nothing_is_closed_for_its_age(forum, wait):
    post(forum, "DISTRESS")
    wait(days=1000)
    run_timers()
    assert order() == ["ash"]


STEP = st.tuples(st.sampled_from(["post", "edit", "delete", "claim", "pass"]), st.sampled_from(list(BAND)))


@settings(max_examples=25)
@given(st.lists(STEP, max_size=7))
def test_no_post_edit_deletion_claim_or_pass_lowers_a_case_or_stops_its_clock(forum, moderator, wait, steps):
    with transaction.atomic():
        case, best = post(forum, "DISTRESS", id="first"), 4
        for step, text in steps:
            wait(minutes=3)
            if step in ("post", "edit"):
                post(forum, text, **({"id": "first"} if step == "edit" else {}))
                best = min(best, BAND[text])
            elif step == "delete":
                intake.delete_post(forum=forum, post_id="first")
            elif step == "claim":
                claims.claim_case(case=case, user=moderator)
            else:
                decide(case, moderator, Outcome.PASS)
            before, case = case, Case.objects.get()
            assert (case.state, case.band, case.waiting_since) == (State.QUEUED, best, before.waiting_since)
            assert before.deadline is None or case.deadline <= before.deadline
        transaction.set_rollback(True)


def watched(forum, moderator):
    case = post(forum, "MODERATE")
    decide(case, moderator, Outcome.WATCH, watch_until=timezone.now() + timedelta(days=3))
    assert order() == []


def test_a_watch_brings_the_case_back_on_its_date(forum, moderator, wait):
    watched(forum, moderator)
    wait(days=3, minutes=1)
    run_timers()
    case = Case.objects.get()
    assert (case.state, case.why, case.overdue) == (State.QUEUED, "watch_ended", False)


def test_a_new_urgent_post_ends_a_watch_and_alerts_the_watcher(forum, moderator):
    watched(forum, moderator)
    assert post(forum, "DISTRESS").state == State.WATCHED
    assert post(forum, "SEVERE").state == State.QUEUED
    assert list(Alert.objects.values_list("cause", "deliveries__user")) == [(Cause.YOUR_CASE, moderator.pk)]


def test_a_new_urgent_post_alerts_whoever_has_claimed_the_case(forum, moderator):
    claims.claim_case(case=post(forum, "LOW"), user=moderator)
    post(forum, "MODERATE")
    assert Alert.objects.get().first_to == moderator


def test_a_watch_outlasts_a_harmless_post_that_the_scorer_was_slow_to_read(forum, moderator, wait):
    watched(forum, moderator)
    send(forum, "fine")
    wait(minutes=2)
    run_timers()
    score_all()
    case = Case.objects.get()
    assert (case.why, case.deadline - case.waiting_since) == ("watch_ended", timedelta(hours=24))


def test_each_further_urgent_post_alerts_afresh_and_undoes_a_pass(forum, moderator):
    case = post(forum, "SEVERE")
    decide(case, moderator, Outcome.PASS)
    marks = queue.severe_marks(moderator)
    assert post(forum, "SEVERE again").passed_by == []
    assert set(queue.severe_marks(moderator)) > set(marks)
    claims.claim_case(case=case, user=moderator)
    post(forum, "MODERATE")
    post(forum, "SEVERE")
    assert Alert.objects.filter(deliveries__user=moderator).count() == 2


def test_one_member_s_backlog_is_queued_in_a_fixed_number_of_queries(
    forum, wait, django_assert_max_num_queries
):
    grant(forum)
    for _ in range(40):
        send(forum, "fine")
    wait(minutes=2)
    with django_assert_max_num_queries(20):
        concerns.surface_waiting_posts()
    assert len(queue.listing()[0]["posts"]) == 40
