"""A rolled-back transaction stands in for a database that was restored by other means."""

from django.db import transaction
from django.utils import timezone

from tests.factories import decide, grant, post, run_timers
from triage.actions import consent, restored
from triage.connectors import ledger
from triage.models import Alert, Cause, Member, Outcome, Via


def withdraw(forum):
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)


def test_a_case_that_was_urgent_then_does_not_bring_its_erased_member_back(forum, moderator):
    case = post(forum, "SEVERE words")
    with transaction.atomic():
        decide(case, moderator, Outcome.RESPONDED)
        withdraw(forum)
        transaction.set_rollback(True)
    assert (restored.erase_again(), Member.objects.count(), Alert.objects.count()) == (1, 0, 0)


def test_a_withdrawal_that_a_crash_cut_short_still_holds_an_urgent_case(forum):
    grant(forum)
    withdraw(forum)
    post(forum, "SEVERE words after a new grant")
    ledger.add_erasure(consent.member_key(forum, "ash"), timezone.now())
    assert restored.erase_again() == 0
    assert Alert.objects.get().cause == Cause.HELD


def test_a_hold_that_ran_out_while_lantern_was_down_still_leaves_its_alarm(forum, wait):
    post(forum, "SEVERE words")
    withdraw(forum)
    wait(hours=73)
    restored.erase_again()
    run_timers()
    assert (Member.objects.count(), Alert.objects.get().cause) == (0, Cause.HOLD_EXPIRED)
