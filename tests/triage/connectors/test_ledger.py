import psycopg
import pytest
from django.db import transaction

from tests.factories import post
from triage import checks
from triage.actions import audit, consent, forums, installation
from triage.connectors import ledger
from triage.errors import Refused
from triage.models import Member, Via
from triage.selectors import chain
from triage.selectors import installation as machine


@pytest.fixture
def second_database(db, settings):
    url = settings.HOME.database_url().rpartition("/")[0] + "/postgres"
    with psycopg.connect(url) as server:
        server.execute("DROP TABLE IF EXISTS lantern_ledger")
    return url


def withdraw(forum, member):
    consent.withdraw(forum=forum, member_id=member, via=Via.FORUM)


def test_a_ledger_in_a_database_outlives_a_rollback_and_needs_no_disk(forum, settings, second_database):
    settings.LEDGER_URL = second_database
    post(forum, "fine")
    with transaction.atomic():
        withdraw(forum, "ash")
        transaction.set_rollback(True)
    audit.seal()
    assert (consent.replay_ledger(), Member.objects.count()) == (1, 0)
    assert chain.kept_head() == chain.head() != chain.START
    assert list(settings.HOME.ledger.iterdir()) == []


def test_a_home_s_files_move_into_the_database_once(forum, settings, second_database):
    withdraw(forum, "ash")
    audit.seal()
    before = ledger.establish(), ledger.erasures(), ledger.audit_head()
    settings.LEDGER_URL = second_database
    assert (ledger.establish(), ledger.erasures(), ledger.audit_head()) == before
    withdraw(forum, "birch")
    audit.seal()
    ledger.establish()
    assert (len(ledger.erasures()), chain.kept_head()) == (2, chain.head())


def test_a_withdrawal_that_the_ledger_cannot_take_is_not_confirmed(forum, settings, client, tmp_path):
    post(forum, "fine")
    settings.LEDGER_URL = f"postgresql:///ledger?host={tmp_path}"
    token = {"Authorization": f"Bearer {forums.issue_token(forum=forum)}"}
    assert client.delete("/api/v1/members/ash", headers=token).status_code == 503


def test_a_machine_with_another_ledger_is_turned_away(settings, second_database):
    installation.record()
    machine.require_ledger()
    settings.LEDGER_URL = second_database
    with pytest.raises(Refused, match="LANTERN_LEDGER_URL"):
        machine.require_ledger()


def test_the_ledger_cannot_be_in_the_database_that_it_must_outlive(settings):
    settings.LEDGER_URL = settings.HOME.database_url()
    assert [error.id for error in checks.ledger()] == ["triage.E005"]
