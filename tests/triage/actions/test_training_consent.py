from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import grant, post
from tests.learning import allow
from triage.actions import consent, forums
from triage.models import AuditEntry, Event, Member, Tombstone, Via
from triage.models.members import TrainingConsent


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


@pytest.fixture
def put(client, forum):
    headers = {"Authorization": f"Bearer {forums.issue_token(forum=forum)}"}
    return lambda **body: client.put("/api/v1/members/ash/consent", body, "application/json", headers=headers)


def test_consent_does_not_cover_training_unless_it_says_so(put):
    assert put(granted=True, policy_version="1").json() == {"outcome": "granted"}
    assert not TrainingConsent.objects.exists()
    reply = put(granted=True, policy_version="1", training=True)
    assert reply.json() == {"outcome": "granted", "training": "granted"}
    put(granted=True, policy_version="2")
    assert TrainingConsent.objects.exists()


def test_training_can_be_withdrawn_alone(put):
    put(granted=True, policy_version="1", training=True)
    assert put(training=False).json() == {"training": "withdrawn"}
    assert Member.objects.get().consents
    assert not TrainingConsent.objects.exists()
    events = AuditEntry.objects.filter(event__startswith="training").order_by("pk")
    assert [entry.event for entry in events] == [Event.TRAINING_ALLOWED, Event.TRAINING_REFUSED]


def test_training_alone_makes_no_member(put):
    assert put(training=True).json() == {"training": "no_consent"}
    assert not Member.objects.exists()


@pytest.mark.parametrize("body", [{}, {"granted": None}, {"training": "yes"}, {"training": 1}])
def test_a_body_with_no_clear_choice_is_refused(put, body):
    assert put(**body).status_code == 422


@settings(max_examples=15)
@given(choices=st.lists(st.tuples(st.integers(1, 4), st.booleans()), min_size=1, max_size=5))
def test_the_latest_choice_stands_in_any_order_of_arrival_and_a_tie_goes_to_the_withdrawal(forum, choices):
    start = ago(10)
    with transaction.atomic():
        grant(forum, at=start)
        for minute, allowed in choices:
            allow(forum, allowed=allowed, at=start + timedelta(minutes=minute))
        _, expected = max(choices, key=lambda choice: (choice[0], not choice[1]))
        assert TrainingConsent.objects.exists() == expected
        transaction.set_rollback(True)


def test_a_withdrawal_that_arrives_before_the_member_is_known_still_counts(forum):
    allow(forum, allowed=False, at=ago(1))
    grant(forum, at=ago(2))
    assert allow(forum, at=ago(2)) == "superseded"


@pytest.mark.parametrize("text", ["LOW", "SEVERE, so the case is held"])
def test_consenting_again_does_not_bring_training_back(forum, text):
    post(forum, text)
    allow(forum, at=ago(1))
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    grant(forum)
    assert allow(forum, at=ago(1)) == "superseded"
    assert not TrainingConsent.objects.exists()


def test_a_restored_backup_does_not_bring_training_back(forum):
    grant(forum)
    allow(forum)
    backup = TrainingConsent.objects.get()
    allow(forum, allowed=False)
    Tombstone.objects.all().delete()
    backup.save()
    consent.replay_ledger()
    assert Member.objects.exists()
    assert not TrainingConsent.objects.exists()
