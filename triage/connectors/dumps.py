"""Whole databases: pg_dump, pg_restore, and putting one in the place of another."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo
from psycopg.sql import SQL, Identifier

from lantern.postgres import programs
from triage.errors import Refused

BLOCK = 2**20


def _parameters(**changes: str) -> dict[str, Any]:
    libpq = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    return {
        name: value for name, value in connection.get_connection_params().items() if name in libpq
    } | changes


@contextmanager
def _client(program: str, *arguments: str, **pipes: int) -> Iterator[subprocess.Popen[bytes]]:
    parameters, environment = _parameters(), dict(os.environ)
    # Not on the command line, which every user of the machine can read.
    if password := parameters.pop("password", None):
        environment["PGPASSWORD"] = password
    path = programs.client(program, connection.pg_version // 10_000)  # type: ignore[attr-defined]
    command = [str(path), "--no-password", f"--dbname={make_conninfo(**parameters)}", *arguments]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        # A program that fails closes its pipe, and what it said is the better reason.
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, env=environment, stderr=errors, **pipes) as process,  # type: ignore[call-overload]
        ):
            yield process
        if process.wait():
            errors.seek(0)
            # Later lines can quote a row.
            raise Refused(f"{program} failed: {errors.readline().strip()}")


def dump(*, leave_empty: Iterable[str]) -> Iterator[bytes]:
    """The database as it was at one instant."""
    left_out = [f"--exclude-table-data={table}" for table in leave_empty]
    with _client("pg_dump", "--format=custom", "--compress=1", *left_out, stdout=subprocess.PIPE) as process:
        while process.stdout and (block := process.stdout.read(BLOCK)):
            yield block


def load(blocks: Iterable[bytes]) -> None:
    flags = ["--single-transaction", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces"]
    with _client("pg_restore", *flags, stdin=subprocess.PIPE) as process:
        if process.stdin:
            process.stdin.writelines(blocks)


def other_connections() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL"
        )
        return cursor.fetchone()[0]


@contextmanager
def replacement() -> Iterator[None]:
    """Points Django at a new, empty database, which takes the real one's place if all goes well."""
    name = connection.settings_dict["NAME"]
    real, new, old = map(Identifier, (name, f"{name[:50]}_restoring", f"{name[:50]}_replaced"))
    with _administering() as server:
        if server.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [name]).fetchone() != (True,):
            raise Refused("Another restore is under way.")

        def drop_both() -> None:
            for each in (new, old):
                server.execute(SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(each))

        drop_both()
        [like] = server.execute(
            "SELECT pg_encoding_to_char(encoding), datcollate, datctype FROM pg_database WHERE datname = %s",
            [name],
        )
        create = SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING {} LC_COLLATE {} LC_CTYPE {}")
        server.execute(create.format(new, *like))
        try:
            with _pointed_at(f"{name[:50]}_restoring"):
                yield
            with server.transaction():
                server.execute(SQL("ALTER DATABASE {} RENAME TO {}").format(real, old))
                server.execute(SQL("ALTER DATABASE {} RENAME TO {}").format(new, real))
        finally:
            drop_both()


@contextmanager
def _administering() -> Iterator[psycopg.Connection]:
    try:
        with psycopg.connect(**_parameters(dbname="postgres"), autocommit=True) as server:
            yield server
    except psycopg.errors.InsufficientPrivilege:
        raise Refused(
            "To restore, the user in DATABASE_URL must own the database and have CREATEDB."
        ) from None
    except psycopg.errors.ObjectInUse:
        raise Refused("Something connected to the database meanwhile. Stop it, and restore again.") from None


@contextmanager
def _pointed_at(name: str) -> Iterator[None]:
    real = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = name
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = real
