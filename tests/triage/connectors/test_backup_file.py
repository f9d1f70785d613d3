import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.connectors import backup_file
from triage.errors import Refused

LABEL = backup_file.Label(1_800_000_000, False, {"audit": "a"}, "ledger", 3, ["triage.0001_initial"])
DUMP = [b"a member's words " * 1500, b"", b"and more"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("backups") / "whole"
    backup_file.write(path, LABEL, DUMP)
    return path


def read(path):
    with path.open("rb") as file:
        backup = backup_file.Reader(file)
        return backup.label, b"".join(backup.dump())


def test_only_its_owner_with_the_key_reads_a_backup(whole):
    assert read(whole) == (LABEL, b"".join(DUMP))
    assert whole.stat().st_mode & 0o077 == 0
    assert b"words" not in whole.read_bytes()


@given(st.integers(0, 200) | st.integers(0, 25_000), st.sampled_from(["flip", "cut", "insert"]))
def test_any_damage_is_refused(whole, place, damage):
    data = whole.read_bytes()
    ends = {"flip": bytes([data[place] ^ 1]) + data[place + 1 :], "cut": b"", "insert": b" " + data[place:]}
    (path := whole.with_name("damaged")).write_bytes(data[:place] + ends[damage])
    with pytest.raises(Refused, match=r"damaged|not a backup"):
        read(path)


def test_a_backup_that_fails_leaves_no_file(tmp_path):
    def failing():
        yield b"a start"
        raise Refused("pg_dump failed")

    with pytest.raises(Refused):
        backup_file.write(tmp_path / "backup", LABEL, failing())
    assert list(tmp_path.iterdir()) == []
