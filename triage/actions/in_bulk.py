"""Writes many model objects as one JSON value.

Django's bulk methods prepare each field of each object apart, which was a third of a score's cost.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import connection

from triage.selectors.access import M


def insert(objects: Iterable[M]) -> list[M]:
    """Gives each its key. Fields must hold JSON's own types or times."""
    if rows := list(objects):
        names = [field.attname for field in rows[0]._meta.concrete_fields if not field.primary_key]
        columns = ", ".join(f'"{name}"' for name in names)
        statement = f"INSERT INTO {{table}} ({columns}) SELECT {columns} FROM {{given}} RETURNING id"
        for row, (pk,) in zip(rows, _write(statement, rows, names), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, connection.alias
    return rows


def update(objects: Collection[M], names: Sequence[str]) -> None:
    if rows := list(objects):
        changes = ", ".join(f'"{name}" = given."{name}"' for name in names)
        # The list of keys is redundant, but keeps Postgres on the index.
        keys = ", ".join(str(int(row.pk)) for row in rows)
        found = f"kept.id = given.id AND kept.id IN ({keys})"
        _write(
            f"UPDATE {{table}} kept SET {changes} FROM {{given}} WHERE {found} RETURNING 1",
            rows,
            ["id", *names],
        )


def _write(statement: str, rows: Sequence[M], names: Sequence[str]) -> list[Any]:
    table = rows[0]._meta.db_table
    values = json.dumps(
        [{name: getattr(row, name) for name in names} for row in rows], default=datetime.isoformat
    )
    with connection.cursor() as cursor:
        cursor.execute(
            statement.format(table=table, given=f"json_populate_recordset(NULL::{table}, %s) given"), [values]
        )
        return cursor.fetchall()
