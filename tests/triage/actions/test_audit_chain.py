import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from triage.actions import audit
from triage.errors import Refused
from triage.models import AuditEntry, Event, Level
from triage.selectors import chain

TABLE = "triage_auditentry"
FIELDS = "at, event, actor_id, actor_role, forum_id, member_id, case_id, details, signature"


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def as_superuser(*statements):
    """What someone can do who owns the database but has not got the key."""
    sql("SET session_replication_role = replica")
    for statement in statements:
        sql(statement)
    sql("RESET session_replication_role")


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue().strip()


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def write(count):
    for number in range(count):
        audit.record(Event.CASE_READ, number=number, level=Level.LOW, revisions=[1, 2], edited=True)


@pytest.fixture
def ids(db):
    """Of six sealed rows."""
    write(6)
    audit.seal()
    return list(AuditEntry.objects.order_by("position").values_list("pk", flat=True))


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE {TABLE} SET actor_id = 9 WHERE position = 1",
        f"UPDATE {TABLE} SET actor_id = 9 WHERE position IS NULL",
        f"UPDATE {TABLE} SET position = 7, seal = 'x', actor_id = 9 WHERE position IS NULL",
        f"UPDATE {TABLE} SET position = 99 WHERE position = 6",
        f"UPDATE {TABLE} SET position = NULL WHERE position = 6",
        f"UPDATE {TABLE} SET seal = 'x' WHERE position = 6",
        f"DELETE FROM {TABLE} WHERE position = 6",
        f"DELETE FROM {TABLE} WHERE position IS NULL",
        f"TRUNCATE {TABLE}",
    ],
)
def test_postgres_refuses_to_change_or_remove_a_row(ids, statement):
    write(1)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        sql(statement)


@pytest.mark.parametrize("text", ["I feel", ["I feel"], {"note": "I feel"}, b"I feel"])
def test_free_text_is_refused_as_a_detail(text):
    with pytest.raises(TypeError, match="never free text"):
        audit.entry(Event.NOTE_ADDED, note=text)


def test_eight_writers_and_two_sealers_make_one_chain(transactional_db):
    def writer():
        for number in range(40):
            with transaction.atomic():
                write(1)
                # Rows commit in another order than that of their ids, and some never do.
                sql(f"SELECT pg_sleep({number % 3 / 500})")
                transaction.set_rollback(number % 10 == 0)
        connection.close()

    def sealer():
        while not all(task.done() for task in writers):
            with suppress(DatabaseError):
                audit.seal()
        connection.close()

    with ThreadPoolExecutor(10) as pool:
        writers = [pool.submit(writer) for _ in range(8)]
        for task in [pool.submit(sealer), pool.submit(sealer), *writers]:
            task.result()
    assert chain.head().position > 0
    audit.seal()

    assert sorted(AuditEntry.objects.values_list("position", flat=True)) == list(range(1, 8 * 36 + 1))
    assert chain.verify() == chain.Verdict(chain.head())
    assert chain.kept_head() == chain.head()


def test_an_untouched_log_is_intact_sealed_or_not(ids):
    write(2)
    assert command("audit_verify") == "Intact: 6 sealed rows, and 2 not yet sealed."


def test_an_empty_log_is_intact(db):
    assert command("audit_verify", "--head", command("audit_head")).startswith("Intact: 0 sealed")


@pytest.mark.parametrize(
    "change",
    [
        "at = at + interval '1 microsecond'",
        "event = 'signed_in'",
        "actor_id = 1",
        "actor_role = 'admin'",
        "forum_id = 1",
        "member_id = 1",
        "case_id = 1",
        "details = '{}'",
        "details = 'null'",
        "signature = ''",
        "seal = repeat('0', 40)",
    ],
)
def test_the_first_altered_row_is_named(ids, change):
    as_superuser(f"UPDATE {TABLE} SET {change} WHERE position IN (3, 5)")
    with pytest.raises(CommandError, match=f"^Row {ids[2]} "):
        command("audit_verify")


def test_a_row_altered_before_it_is_sealed_is_named(ids):
    write(1)
    as_superuser(f"UPDATE {TABLE} SET actor_id = 1 WHERE position IS NULL")
    audit.seal()
    assert chain.verify().problem == f"Row {ids[-1] + 1} was altered or forged."


@pytest.mark.parametrize("sealed", [False, True])
def test_a_forged_row_is_named(ids, sealed):
    forged = AuditEntry.objects.create(event=Event.CASE_DECIDED, signature="0" * 40)
    if sealed:
        audit.seal()
    assert chain.verify().problem == f"Row {forged.pk} was altered or forged."


@pytest.mark.parametrize("sealed", [False, True])
def test_a_copy_of_a_true_row_is_named(ids, sealed):
    sql(f"INSERT INTO {TABLE} ({FIELDS}, seal) SELECT {FIELDS}, '' FROM {TABLE} WHERE position = 2")
    if sealed:
        audit.seal()
    assert chain.verify().problem == f"Row {ids[-1] + 1} is a forged copy of row {ids[1]}."


def test_two_like_events_in_one_microsecond_are_not_a_forgery(db, time_machine):
    time_machine.move_to("2027-01-01", tick=False)
    audit.record(Event.SIGN_IN_FAILED)
    audit.record(Event.SIGN_IN_FAILED)
    assert chain.verify().problem is None


def test_the_row_after_a_removed_one_is_named(ids):
    as_superuser(f"DELETE FROM {TABLE} WHERE position = 3")
    assert chain.verify().problem == f"Row {ids[3]} follows a gap: position 3 is gone."


def test_closing_up_the_gap_does_not_hide_it(ids):
    as_superuser(
        f"DELETE FROM {TABLE} WHERE position = 5", f"UPDATE {TABLE} SET position = 5 WHERE position = 6"
    )
    assert chain.verify().problem == f"Row {ids[5]} does not fit the chain at position 5."


def test_any_reordering_is_named_at_its_first_moved_row(ids):
    @given(st.permutations(ids).filter(lambda order: order != ids))
    def check(order):
        with undone():
            as_superuser(
                f"UPDATE {TABLE} SET position = -position",
                f"UPDATE {TABLE} SET position = array_position(ARRAY{order}::bigint[], id)",
            )
            moved = next(pk for pk, was in zip(order, ids, strict=True) if pk != was)
            assert chain.verify().problem.startswith(f"Row {moved} does not fit")

    check()


def test_a_cut_end_shows_even_after_the_log_has_grown_past_it(ids):
    as_superuser(f"DELETE FROM {TABLE} WHERE position > 4")
    assert "kept head at position 6" in chain.verify().problem
    write(5)
    audit.seal()
    assert "kept head at position 6" in chain.verify().problem


def test_the_sealer_cannot_be_tricked_into_mending_a_gap(ids):
    as_superuser(f"DELETE FROM {TABLE} WHERE position = 3", f"UPDATE {TABLE} SET position = NULL, seal = ''")
    write(1)
    audit.seal()
    assert "kept head at position 6" in chain.verify().problem


def test_an_exported_head_shows_a_cut_when_the_kept_one_is_gone_too(ids):
    head = command("audit_head")
    write(1)
    audit.seal()
    assert command("audit_verify", "--head", head).startswith("Intact")
    as_superuser(f"DELETE FROM {TABLE} WHERE position > 4")
    (settings.HOME.ledger / "audit-head").unlink()
    with pytest.raises(CommandError, match="exported head at position 6"):
        command("audit_verify", "--head", head)


@pytest.mark.parametrize("head", ["", "6", "6:", "six:" + "0" * 40, "6:abc", "9" * 30 + ":" + "0" * 40])
def test_a_mistyped_head_is_refused_with_its_form(db, head):
    with pytest.raises(CommandError, match="A head is a position"):
        command("audit_verify", "--head", head)


@pytest.mark.parametrize("content", [b"", b"\xff\x00"])
def test_a_damaged_kept_head_is_reported_and_does_not_stop_the_sealer(ids, content):
    (settings.HOME.ledger / "audit-head").write_bytes(content)
    write(1)
    assert audit.seal() == 1
    assert "is damaged" in chain.verify().problem


def test_a_restore_can_be_accepted_and_stays_on_record(ids):
    lost = command("audit_head")
    as_superuser(f"DELETE FROM {TABLE} WHERE position > 4")
    command("audit_head", "--accept-cut")
    audit.seal()

    assert "a lost end was accepted" in command("audit_verify")
    assert AuditEntry.objects.get(event=Event.CUT_ACCEPTED).details == {"lost_head": lost}
    assert chain.kept_head() == chain.head()
    assert "exported head" in chain.verify(chain.Head.parse(lost)).problem


def test_only_a_lost_end_can_be_accepted(ids):
    with pytest.raises(Refused, match="no cut"):
        audit.accept_cut()
    as_superuser(f"DELETE FROM {TABLE} WHERE position IN (2, 6)")
    with pytest.raises(Refused, match="follows a gap"):
        audit.accept_cut()
