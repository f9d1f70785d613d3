"""Databases of generated rows, built once and kept for as long as the schema stays the same."""

import hashlib
import time
from pathlib import Path

from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from classifiers.contract import STRESSOR_CATEGORIES, TOPICS
from triage import migrations
from triage.actions import tallies
from triage.models import Forum, Role, User

ROWS = Path(__file__).with_name("forum.sql")
BEFORE_THE_TALLIES = "0003"
_PLAIN_INDEXES = """
SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
WHERE NOT indisunique AND indrelid::regclass::text LIKE 'triage%'
"""


def fingerprint() -> str:
    sources = [ROWS, *sorted(Path(migrations.__file__).parent.glob("0*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()


def database(posts: int) -> BaseDatabaseWrapper:
    """A connection for `use`. The database is in the home's private cluster."""
    name, ours = f"generated_{posts}", connections["default"].copy()
    ours.settings_dict["NAME"] = name
    with connection._nodb_cursor() as cluster:
        cluster.execute(
            "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s", [name]
        )
        if cluster.fetchone() != (built_from := fingerprint(),):
            cluster.execute(f"DROP DATABASE IF EXISTS {name}")
            cluster.execute(f"CREATE DATABASE {name}")
            use(ours)
            _build(posts)
            cluster.execute(f"COMMENT ON DATABASE {name} IS '{built_from}'")
    return ours


def use(database: BaseDatabaseWrapper) -> None:
    connections["default"] = database


def _build(posts: int) -> None:
    """The rows go in before the tallies exist, as in a database that is being upgraded."""
    print(f"Building a database of {posts:,} posts.", flush=True)
    call_command("migrate", "triage", BEFORE_THE_TALLIES, verbosity=0)
    _add_staff()
    _fill(posts)
    started = time.perf_counter()
    call_command("migrate", verbosity=0)
    migrated = time.perf_counter()
    while tallies.fold():
        pass
    print(f"Upgrading took {migrated - started:.0f} s, and folding {time.perf_counter() - migrated:.0f} s.")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    connection.close()


def _add_staff() -> None:
    busy, second, quiet = (Forum.objects.create(name=name) for name in ("Busy", "Second", "Quiet"))
    User.objects.create_user("moderator", role=Role.MODERATOR).forums.add(busy, second)
    User.objects.create_user("colleague", role=Role.MODERATOR, all_forums=True)
    User.objects.create_user("admin", role=Role.ADMIN, all_forums=True)
    User.objects.create_user("quiet_moderator", role=Role.MODERATOR).forums.add(quiet)
    User.objects.create_user("quiet_admin", role=Role.ADMIN).forums.add(quiet)


@transaction.atomic
def _fill(posts: int) -> None:
    # Even the smallest has enough open cases to fill several pages.
    rows = ROWS.read_text().format(
        posts=posts,
        members=max(posts // 10, 150),
        open=max(posts // 20, 150),
        prolific=min(posts // 100, 200),
        stressors=f"ARRAY{list(STRESSOR_CATEGORIES)}",
        topics=f"ARRAY{list(TOPICS)}",
    )
    with connection.cursor() as cursor:
        # Checking no foreign key and indexing afterwards is several times quicker.
        cursor.execute(
            "SET LOCAL session_replication_role = replica; SET LOCAL maintenance_work_mem = '256MB'"
        )
        cursor.execute(_PLAIN_INDEXES)
        indexes = dict(cursor.fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}; {rows}; {'; '.join(indexes.values())}; ANALYZE")
