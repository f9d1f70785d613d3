"""What must outlive a restored database: who was erased, and how far the audit log reached.

It is kept in files in the home, or, for machines that share no disk, in a database of its own.
"""

import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import psycopg
from django.conf import settings
from django.db import OperationalError
from psycopg.conninfo import make_conninfo

_ENTRY = re.compile(r"^([0-9a-f]{40}) (\S+\+00:00)$", re.MULTILINE)


class _Files:
    def read(self, name: str) -> str | None:
        path = settings.HOME.ledger / name
        return path.read_text() if path.exists() else None

    def append(self, name: str, text: str, mode: str = "a") -> None:
        with (settings.HOME.ledger / name).open(mode) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())

    def replace(self, name: str, text: str) -> None:
        self.append(f"{name}.draft", text, "w")
        (settings.HOME.ledger / f"{name}.draft").replace(settings.HOME.ledger / name)


class _Database:
    """Each write has its own connection, so it is committed whatever becomes of the caller's transaction."""

    def read(self, name: str) -> str | None:
        with self._connected() as ledger:
            [(text,)] = ledger.execute(
                "SELECT string_agg(text, '' ORDER BY id) FROM lantern_ledger WHERE name = %s", [name]
            )
            return text

    def append(self, name: str, text: str) -> None:
        with self._connected() as ledger:
            ledger.execute("INSERT INTO lantern_ledger (name, text) VALUES (%s, %s)", [name, text])

    def replace(self, name: str, text: str) -> None:
        with self._connected() as ledger:
            ledger.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])
            ledger.execute("DELETE FROM lantern_ledger WHERE name = %s", [name])
            ledger.execute("INSERT INTO lantern_ledger (name, text) VALUES (%s, %s)", [name, text])

    @contextmanager
    def _connected(self) -> Iterator[psycopg.Connection]:
        try:
            with psycopg.connect(make_conninfo(settings.LEDGER_URL, **settings.PATIENCE)) as ledger:
                if ledger.execute("SELECT to_regclass('lantern_ledger')").fetchone() == (None,):
                    ledger.execute(
                        "SELECT pg_advisory_xact_lock(0);"
                        "CREATE TABLE IF NOT EXISTS lantern_ledger "
                        "(name text, id bigserial, text text NOT NULL, PRIMARY KEY (name, id))"
                    )
                yield ledger
        except psycopg.OperationalError as error:
            raise OperationalError(f"Cannot use LANTERN_LEDGER_URL: {error}") from error


def _store() -> _Files | _Database:
    return _Database() if settings.LEDGER_URL else _Files()


def _lines(entries: Iterable[tuple[str, datetime]]) -> str:
    # The line break comes first, so that a line torn by a crash cannot spoil the next.
    return "".join(f"\n{key} {at.astimezone(UTC).isoformat()}" for key, at in entries)


def _entries(text: str | None) -> list[tuple[str, datetime]]:
    return [(key, datetime.fromisoformat(at)) for key, at in _ENTRY.findall(text or "")]


def add_erasure(key: str, at: datetime) -> None:
    _store().append("erasures", _lines([(key, at)]))


def erasures() -> dict[str, datetime]:
    """Each erased member's keyed hash, with the time of their latest withdrawal."""
    return dict(sorted(_entries(_store().read("erasures"))))


def note_kept_until(key: str, until: datetime) -> None:
    """When the last of a member who has withdrawn goes: at the end of their hold, or now."""
    _store().append("holds", _lines([(key, until)]))


def kept_until() -> dict[str, datetime]:
    return dict(_entries(_store().read("holds")))


def keep_audit_head(head: str) -> None:
    _store().replace("audit-head", head)


def audit_head() -> str | None:
    return _store().read("audit-head")


def identity() -> str | None:
    """Tells this ledger from a new one, which would be just as silent about erasures since a backup."""
    return (_store().read("identity") or "").strip() or None


def establish() -> str:
    """Brings the home's files into the ledger's database, if there is one, and returns its identity."""
    store, files = _store(), _Files()
    for name in ("erasures", "holds"):
        known = set(_entries(store.read(name)))
        if missing := [entry for entry in _entries(files.read(name)) if entry not in known]:
            store.append(name, _lines(missing))
    for name in ("audit-head", "identity"):
        if store.read(name) is None and (text := files.read(name)):
            store.replace(name, text)
    if (name_of_ledger := identity()) is None:
        store.replace("identity", name_of_ledger := uuid.uuid4().hex)
    return name_of_ledger
