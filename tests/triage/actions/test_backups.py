"""Real dumps of the test database, restored in its place."""

import shutil

import psycopg
import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection, transaction

from tests.factories import decide, grant, post
from triage import keys
from triage.actions import audit, backups, consent, erasure, installation
from triage.errors import Refused
from triage.models import Member, Outcome, Revision, Via
from triage.selectors import chain

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup"


def withdraw(forum, member):
    consent.withdraw(forum=forum, member_id=member, via=Via.FORUM)


def members():
    return sorted(Member.objects.values_list("external_id", flat=True))


def databases():
    with connection.cursor() as cursor:
        cursor.execute("SELECT oid, datname FROM pg_database ORDER BY oid")
        return cursor.fetchall()


def test_no_one_erased_since_comes_back_even_for_a_moment(
    forum, moderator, signed_in, path, monkeypatch, capsys
):
    post(forum, "calm words", "ash")
    urgent = post(forum, "SEVERE words", "birch")
    post(forum, "SEVERE and held at the backup", "cedar")
    post(forum, "LOW words of one who stays", "dale")
    post(forum, "old words of one who returns", "elm")
    withdraw(forum, "cedar")
    signed_in(moderator)
    audit.seal()
    backups.back_up(path)

    decide(urgent, moderator, Outcome.RESPONDED)
    for member in ("ash", "birch", "elm"):
        withdraw(forum, member)
    with transaction.atomic():
        erasure.erase_member(Member.objects.get(external_id="cedar"))
    grant(forum, "elm")
    audit.seal()

    # The first thing that happens once the restored database has the real one's name.
    first_sight = []
    monkeypatch.setattr(installation, "record", lambda: first_sight.extend(members()))
    assert backups.restore(path, replace=True).erased == 4
    assert first_sight == members() == ["dale"]
    assert list(Revision.objects.values_list("text", flat=True)) == ["LOW words of one who stays"]
    assert not Session.objects.exists()
    assert consent.grant_from_file(forum=forum, member_ids=["ash", "birch"]) == 0

    call_command("audit_verify")
    verdict = capsys.readouterr().out
    assert verdict.startswith("Intact")
    assert "was restored" in verdict
    assert "a lost end was accepted" in verdict


def test_a_hold_that_is_still_running_is_kept_and_not_made_longer(forum, path, wait):
    post(forum, "SEVERE words")
    backups.back_up(path)
    withdraw(forum, "ash")
    until = Member.objects.get().held_until
    wait(hours=5)
    assert backups.restore(path, replace=True).erased == 0
    assert Member.objects.get().held_until == until
    assert Member.objects.get().cases.get().alerts.get().cause == "held"


def test_a_restore_that_is_refused_or_fails_changes_nothing(forum, path, monkeypatch):
    post(forum, "fine")
    backups.back_up(path)
    post(forum, "since the backup", "birch")
    before = databases()

    def refused(reason, file=path, replace=True):
        with pytest.raises(Refused, match=reason):
            backups.restore(file, replace=replace)

    with pytest.raises(Refused, match="never replaces"):
        backups.back_up(path)
    refused("add --replace", replace=False)
    (cut := path.with_name("cut")).write_bytes(path.read_bytes()[:-1])
    refused("damaged", cut)
    with psycopg.connect(settings.HOME.database_url(), dbname=connection.settings_dict["NAME"]):
        refused("Stop Lantern")
    with monkeypatch.context() as patch:
        patch.setattr(keys, "_key", lambda purpose: b"another")
        refused("other keys")
    with monkeypatch.context() as patch:
        patch.setattr(backups.machine, "migrations", lambda: ({"triage.0001_initial"}, set()))
        refused("newer Lantern")
    with monkeypatch.context() as patch:
        patch.setattr(consent, "replay_ledger", lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            backups.restore(path, replace=True)
    assert (databases(), members()) == (before, ["ash", "birch"])


def test_without_the_ledger_it_takes_a_flag_and_the_old_database_s_tombstones_still_count(
    forum, moderator, path
):
    urgent = post(forum, "SEVERE words")
    backups.back_up(path)
    decide(urgent, moderator, Outcome.RESPONDED)
    withdraw(forum, "ash")
    shutil.rmtree(settings.HOME.ledger)
    with pytest.raises(Refused, match="--ledger-is-lost"):
        backups.restore(path, replace=True)
    assert backups.restore(path, replace=True, ledger_is_lost=True).erased == 1
    assert chain.restores()[0].details["ledger_lost"]


def test_a_copy_of_the_ledger_from_before_the_backup_is_refused(forum, path):
    withdraw(forum, "ash")
    backups.back_up(path)
    (settings.HOME.ledger / "erasures").write_text("")
    with pytest.raises(Refused, match="older copy"):
        backups.check(path)


def test_a_restore_does_not_launder_a_log_that_was_tampered_with(forum, path):
    post(forum, "LOW words")
    audit.seal()
    with connection.cursor() as cursor:
        cursor.execute(
            "SET session_replication_role = replica; DELETE FROM triage_auditentry WHERE position = 2"
        )
    backups.back_up(path)
    assert "follows a gap" in backups.restore(path, replace=True).audit_problem
    assert "follows a gap" in chain.verify().problem
