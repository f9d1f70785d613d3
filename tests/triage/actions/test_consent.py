from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import decide, grant, post, run_timers, score_all, screen, send
from triage.actions import clinic, consent, retention
from triage.actions.consent import Consent
from triage.errors import Refused
from triage.models import Alert, Case, Cause, Member, Outcome, Revision, Score, State, Tombstone, Via
from triage.selectors.access import cases_of


def withdraw(forum, member="ash", **fields):
    return consent.withdraw(forum=forum, member_id=member, via=Via.FORUM, **fields)


def texts():
    return sorted(Revision.objects.values_list("text", flat=True))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(1, 5), st.booleans()), min_size=1, max_size=6))
def test_the_latest_change_wins_in_whatever_order_they_arrive(forum, changes):
    start = timezone.now() - timedelta(days=1)
    with transaction.atomic():
        for minute, granted in changes:
            (grant if granted else withdraw)(forum, at=start + timedelta(minutes=minute))
        _, withdrawn = max((minute, not granted) for minute, granted in changes)
        assert Member.objects.exists() is not withdrawn
        transaction.set_rollback(True)


def test_a_grant_dated_in_the_future_cannot_block_a_withdrawal(forum):
    grant(forum, at=timezone.now() + timedelta(days=365))
    assert withdraw(forum) == Consent.WITHDRAWN


def test_a_file_never_overrides_a_withdrawal_and_a_new_grant_does(forum):
    withdraw(forum)
    assert consent.grant_from_file(forum=forum, member_ids=["ash", "birch"]) == 1
    assert withdraw(forum, "birch", at=timezone.now() - timedelta(days=900)) == Consent.WITHDRAWN
    assert not Member.objects.exists()
    assert grant(forum) == Consent.GRANTED


def test_consent_keeps_the_history_of_its_versions(forum):
    for version in ("1", "1", "2"):
        grant(forum, policy_version=version)
    assert [change.policy_version for change in Member.objects.get().consent_changes.all()] == ["1", "2"]


@pytest.mark.parametrize("text", ["fine", "DISTRESS", "LOW"])
def test_withdrawal_erases_at_once_and_leaves_a_nameless_tombstone(forum, text):
    post(forum, text)
    withdraw(forum)
    assert not any(model.objects.exists() for model in (Member, Revision, Score, Case, Alert))
    assert Tombstone.objects.get().key == consent.member_key(forum, "ash")


def test_withdrawal_removes_the_member_s_words_from_other_posts(forum):
    grant(forum, "7", name="birch")
    grant(forum, "cedar")
    post(forum, "[quote=birch]secret[/quote] I lost my job [quote=cedar]kept[/quote]")
    grant(forum, "7", name="renamed")
    withdraw(forum, "7")
    (text,), (span,) = texts(), Score.objects.get().stressors
    assert text == "[…] I lost my job [quote=cedar]kept[/quote]"
    assert text[span["start"] : span["end"]] == "lost my job"


@pytest.mark.parametrize("text", ["SEVERE", "MODERATE", "FOREIGN"])
def test_an_urgent_or_unscored_case_is_held_for_a_clinician_and_nothing_else_is(
    forum, moderator, clinician, text
):
    decide(post(forum, "LOW earlier"), moderator, Outcome.NO_ACTION)
    post(forum, text)
    withdraw(forum)
    case = Case.objects.get()
    assert (texts(), case.state, Alert.objects.get().cause) == ([text], State.ESCALATED, Cause.HELD)
    assert (list(cases_of(clinician)), list(cases_of(moderator))) == ([case], [])


def test_a_post_that_no_worker_has_read_for_a_minute_is_held(forum, wait):
    grant(forum)
    send(forum, "unread")
    wait(minutes=2)
    withdraw(forum)
    score_all()
    assert (texts(), Score.objects.count()) == (["unread"], 0)


def test_closing_a_held_case_erases_it(forum, moderator, clinician):
    case = decide(post(forum, "LOW"), moderator, Outcome.ESCALATE, note="worried").case
    withdraw(forum)
    clinic.take_case(case=case, user=clinician)
    seen = screen(case, clinician)
    with pytest.raises(Refused, match="withdrawn"):
        clinic.conclude(case=case, user=clinician, outcome=Outcome.RETURNED, screen=seen, note="back")
    clinic.conclude(case=case, user=clinician, outcome=Outcome.CLOSED, screen=seen, note="reached their GP")
    assert not Member.objects.exists()


def test_a_hold_ends_after_72_hours_and_leaves_an_alarm_without_text(forum, clinician, wait):
    post(forum, "SEVERE")
    withdraw(forum)
    wait(hours=71)
    withdraw(forum)
    run_timers()
    assert texts() == ["SEVERE"]
    wait(hours=1, seconds=1)
    run_timers()
    assert not Member.objects.exists()
    assert list(Alert.objects.values_list("cause", "case", "deliveries__user")) == [
        (Cause.HOLD_EXPIRED, None, clinician.pk)
    ]


def test_a_new_grant_ends_a_hold_and_scoring_resumes(forum, wait):
    post(forum, "MODERATE")
    send(forum, "SEVERE")
    withdraw(forum)
    grant(forum)
    score_all()
    wait(hours=73)
    run_timers()
    assert Case.objects.get().level == "severe"


def test_the_ledger_erases_again_whom_a_backup_brings_back(forum):
    post(forum, "fine", "ash")
    post(forum, "also fine", "birch")
    with transaction.atomic():
        withdraw(forum)
        transaction.set_rollback(True)
    assert consent.replay_ledger() == 1
    assert texts() == ["also fine"]
    grant(forum)
    assert consent.replay_ledger() == 0


def test_retention_erases_old_text_and_skips_open_cases(forum, moderator, wait):
    decide(post(forum, "LOW closed", "ash"), moderator, Outcome.NO_ACTION, note="old note")
    post(forum, "LOW open", "birch")
    wait(days=364)
    post(forum, "recent", "ash")
    retention.apply_retention()
    assert len(texts()) == 3
    wait(days=2)
    retention.apply_retention()
    assert texts() == ["LOW open", "recent"]
    assert Case.objects.get().member.external_id == "birch"


def test_words_that_retention_erased_never_return_but_an_edit_is_read(forum, wait):
    post(forum, "old words", id="1")
    wait(days=366)
    retention.apply_retention()
    post(forum, "old words", id="1")
    assert list(Revision.with_expired.values_list("text", flat=True)) == [""]
    assert not Score.objects.exists()
    assert post(forum, "SEVERE", id="1").level == "severe"
