"""Queries that are built once and run many times.

Django takes several times longer to build a query than Postgres takes to answer it, and every moderator's
page asks the same dozen every four seconds.
"""

from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache, wraps
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, Expression, F, Field, Func, QuerySet

from triage.models import User
from triage.selectors.access import own_forums


class Slot(Expression):
    """Stands in a query for a value that is given at each call."""

    def __init__(self, name: str) -> None:
        super().__init__(Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def among(field: str, values: Slot) -> Func:
    """`__in`, for a slot."""
    return Func(
        F(field), values, template="%(expressions)s)", arg_joiner=" = ANY(", output_field=BooleanField()
    )


def compiled(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Makes a function that returns a queryset return its rows, always fresh.

    The SQL is kept for each set of positional arguments, and keyword arguments reach `build` as slots. So
    `build` must depend on nothing else: not on the clock, and of a user only on their id, role and forums.
    """

    @lru_cache(maxsize=512)
    def prepare(_access: Hashable, shape: tuple[Any, ...], slots: tuple[str, ...]) -> tuple[Any, ...] | None:
        rows = build(*shape, **{name: Slot(name) for name in slots})
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            return rows, compiler, *compiler.as_sql()
        except EmptyResultSet:
            return None

    @wraps(build)
    def run(*shape: Any, **values: Any) -> list[Any]:
        access = tuple(_access_of(user) for user in shape if isinstance(user, User))
        if (prepared := prepare(access, shape, tuple(values))) is None:
            return []
        kept_rows, kept_compiler, sql, parameters = prepared
        filled = [values[each.name] if isinstance(each, Slot) else each for each in parameters]
        # Threads share what is kept, so each call changes only its own copies.
        rows, compiler = kept_rows.all(), copy(kept_compiler)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, filled)
        rows.query.get_compiler = lambda *args, **kwargs: compiler
        return list(rows)

    return run


def _access_of(user: User) -> Hashable:
    return user.role, user.all_forums or tuple(forum.pk for forum in own_forums(user))
