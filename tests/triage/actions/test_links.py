from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import grant, make_user, run_timers
from tests.members import link, write
from triage.actions import consent, links
from triage.actions.consent import Consent
from triage.errors import Refused
from triage.models import Alert, AuditEntry, Cause, Event, Member, Revision, Role, Via
from triage.models.histories import Link
from triage.selectors.links import linked_to


@pytest.fixture
def ash(forum):
    return write(forum, "fine in the forum")


@pytest.fixture
def ash_x(other_forum):
    return write(other_forum, "fine on X", member="ash_x")


def withdraw(member, **fields):
    return consent.withdraw(forum=member.forum, member_id=member.external_id, via=Via.FORUM, **fields)


def audited(event):
    return sorted(AuditEntry.objects.filter(event=event).values_list("member_id", "actor_id"))


def test_linking_and_unlinking_are_audited_for_each_account(admin, ash, ash_x):
    link(admin, ash, ash_x)
    assert (list(linked_to(ash)), list(linked_to(ash_x))) == ([ash_x], [ash])
    links.unlink(member=ash_x, admin=admin)
    assert not Link.objects.exists()
    both = [(ash.pk, admin.pk), (ash_x.pk, admin.pk)]
    assert audited(Event.MEMBER_LINKED) == audited(Event.MEMBER_UNLINKED) == both


def test_only_an_admin_of_both_forums_links(forum, ash, ash_x):
    for user in (make_user("flo", Role.ADMIN, forum), make_user("max", Role.MODERATOR)):
        with pytest.raises(Refused, match="an admin of every forum"):
            link(user, ash, ash_x)


@pytest.mark.parametrize("text", ["fine", "SEVERE"])
def test_an_erased_or_held_account_cannot_be_linked(admin, ash, other_forum, text):
    gone = write(other_forum, text)
    withdraw(gone)
    with pytest.raises(Refused, match="must consent"):
        link(admin, ash, gone)


def test_a_person_has_at_most_five_accounts(admin, forum):
    accounts = [write(forum, member=name) for name in "abcdef"]
    with pytest.raises(Refused, match="at most 5"):
        link(admin, *accounts)


def test_erasure_follows_links_and_no_file_undoes_it(admin, forum, other_forum, ash, ash_x):
    write(forum, "[quote=second]secret[/quote] agreed", member="birch")
    link(admin, ash, ash_x, write(forum, "also fine", member="second"))
    withdraw(ash_x)
    assert list(Revision.objects.values_list("text", flat=True)) == ["[…] agreed"]
    assert consent.grant_from_file(forum=forum, member_ids=["ash", "second"]) == 0
    assert grant(forum) == Consent.GRANTED
    assert not Link.objects.exists()


def test_a_withdrawal_that_is_out_of_date_erases_neither(admin, ash, ash_x):
    link(admin, ash, ash_x)
    assert withdraw(ash, at=timezone.now() - timedelta(days=1)) == Consent.SUPERSEDED
    assert Link.objects.count() == 2


def test_a_linked_account_s_urgent_case_is_held_alone(admin, forum, clinician, ash, ash_x, wait):
    write(forum, "SEVERE")
    link(admin, ash, ash_x)
    withdraw(ash_x)
    assert list(Revision.objects.values_list("text", flat=True)) == ["SEVERE"]
    assert (Alert.objects.get().cause, Link.objects.count()) == (Cause.HELD, 0)
    wait(hours=73)
    run_timers()
    assert not Member.objects.exists()


@pytest.mark.parametrize("backed_up", ["before the link", "after the link"])
def test_the_ledger_erases_every_account_after_a_restore(admin, forum, other_forum, wait, backed_up):
    ash = write(forum, "fine")
    wait(hours=1)
    asked_at = timezone.now()
    wait(hours=1)
    ash_x = write(other_forum, "fine")
    if backed_up == "after the link":
        link(admin, ash, ash_x)
    with transaction.atomic():
        if backed_up == "before the link":
            link(admin, ash, ash_x)
        withdraw(ash, at=asked_at)
        transaction.set_rollback(True)
    assert (consent.replay_ledger(), Member.objects.count()) == (2, 0)


@pytest.mark.parametrize("then_withdraws", [False, True])
def test_a_restore_brings_back_no_link_that_was_undone(admin, ash, ash_x, then_withdraws):
    link(admin, ash, ash_x)
    with transaction.atomic():
        links.unlink(member=ash_x, admin=admin)
        if then_withdraws:
            withdraw(ash)
        transaction.set_rollback(True)
    consent.replay_ledger()
    assert (Member.objects.count(), Link.objects.count()) == (2 - then_withdraws, 0)


def test_the_ledger_spares_a_link_that_was_made_again(admin, ash, ash_x):
    link(admin, ash, ash_x)
    links.unlink(member=ash, admin=admin)
    link(admin, ash, ash_x)
    consent.replay_ledger()
    assert Link.objects.count() == 2


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=6), st.integers(0, 3))
def test_erasure_takes_exactly_the_accounts_that_are_linked(admin, forum, other_forum, steps, leaver):
    with transaction.atomic():
        accounts = [write((forum, other_forum)[n % 2], member=str(n)) for n in range(4)]
        person = list(range(4))
        for step, (a, b) in enumerate(steps, 4):
            with suppress(Refused):
                if a == b:
                    links.unlink(member=accounts[a], admin=admin)
                    person[a] = step
                else:
                    link(admin, accounts[a], accounts[b])
                    person = [person[a] if each == person[b] else each for each in person]
        withdraw(accounts[leaver])
        assert set(Member.objects.all()) == {accounts[n] for n in range(4) if person[n] != person[leaver]}
        transaction.set_rollback(True)


@pytest.mark.django_db(transaction=True)
def test_withdrawals_and_links_at_once_neither_deadlock_nor_leave_half_a_person(admin, forum, other_forum):
    def run(work):
        start.wait()
        try:
            with suppress(Refused):
                work()
                return True
        finally:
            connection.close()

    for turn in range(6):
        a, b, c = (write(each, member=f"{turn}{n}") for n, each in enumerate((forum, other_forum, forum)))
        link(admin, a, b)
        works = [partial(link, admin, c, b), partial(withdraw, a), partial(withdraw, b)]
        start = Barrier(len(works))
        with ThreadPoolExecutor(len(works)) as pool:
            joined, *_ = pool.map(run, works)
        assert list(Member.objects.filter(pk__in=[a.pk, b.pk, c.pk])) == ([] if joined else [c])
    assert not Link.objects.exists()
