"""Times the dashboard and the audit log on generated rows, in a database of its own.

python -m benchmarks.oversight [--posts 100000] [--audit-rows 1000000]
"""

import argparse
from datetime import timedelta
from pathlib import Path

from benchmarks.harness import own_database, report


def fill(posts: int, audit_rows: int) -> None:
    from django.db import connection
    from django.utils import timezone
    from psycopg.types.json import Jsonb

    from triage.actions import forums
    from triage.models import AuditEntry, Event, Role, User
    from triage.selectors import chain

    User.objects.create_user("moderator", role=Role.MODERATOR, all_forums=True)
    User.objects.create_user("admin", role=Role.ADMIN, all_forums=True)
    forums.add_forum(name="Busy")
    User.objects.create_user("local", role=Role.ADMIN).forums.add(forums.add_forum(name="Quiet"))
    now, events = timezone.now(), [Event.EXCERPT_READ, Event.CASE_READ, Event.CASE_CLAIMED, Event.NOTE_ADDED]
    columns = [
        "at",
        "event",
        "actor_id",
        "actor_role",
        "forum_id",
        "member_id",
        "case_id",
        "signature",
        "seal",
    ]
    with connection.cursor() as cursor:
        cursor.execute(Path(__file__).with_suffix(".sql").read_text().format(posts=posts))
        with cursor.copy(f"COPY triage_auditentry ({', '.join(columns)}, details) FROM STDIN") as copy:
            row = AuditEntry(actor_id=1, actor_role=Role.MODERATOR, forum_id=1)
            for n in range(audit_rows):
                row.at, row.event = now - timedelta(days=360) * (1 - n / audit_rows), events[n % 4].value
                row.member_id, row.case_id, row.details = 1 + n // 10 % 5000, 1 + n // 10, {"revision": n}
                row.signature = chain.sign(row)
                copy.write_row([*(getattr(row, column) for column in columns), Jsonb(row.details)])
        cursor.execute("ANALYZE")


def measure(audit_rows: int) -> None:
    from django.db import connection
    from django.test import Client
    from django.utils import timezone

    from triage.actions import audit
    from triage.models import User
    from triage.selectors import chain

    def page(url: str, user: str = "admin") -> None:
        def get() -> None:
            assert client.get(url).status_code == 200

        client.force_login(User.objects.get(username=user))
        report(f"{user} {url.removeprefix('/admin')}", get)

    def verify() -> None:
        assert chain.verify().problem is None

    report("seal every row", lambda: sum(iter(audit.seal, 0)), times=1)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    client = Client(SERVER_NAME="localhost")
    for period in ("day", "month", "year"):
        page(f"/admin/dashboard/?period={period}")
    long_ago = timezone.localdate() - timedelta(days=300)
    filters = ["event=note_added", "event=exported", "person=1", "forum=2", "case=7", "member=7"]
    for query in ["", f"before={audit_rows // 100}", f"last_day={long_ago}", *filters]:
        page(f"/admin/audit/?{query}")
    page("/admin/audit/", "local")
    for query in ("", "review=disputed", "review=unreviewed&level=severe", "forum=2"):
        page(f"/admin/audit/decisions/?{query}")
    report("export every row", lambda: sum(map(len, client.post("/admin/audit/export/"))), times=1)
    report("verify every row", verify, times=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--audit-rows", type=int, default=1_000_000)
    options = parser.parse_args()
    with own_database():
        fill(options.posts, options.audit_rows)
        measure(options.audit_rows)


if __name__ == "__main__":
    main()
