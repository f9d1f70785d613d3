"""Rows a second for sealing, exporting and verifying the audit log, in a database of its own.

python -m benchmarks.oversight [--rows 100000]
"""

from benchmarks.harness import machine, options, own_home, row, seconds, table


def measure(rows: int) -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.test import Client

    from triage.actions import audit
    from triage.models import AuditEntry, Event, Role, User
    from triage.selectors import chain

    def verify() -> None:
        if problem := chain.verify().problem:
            raise SystemExit(problem)

    call_command("migrate", verbosity=0)
    settings.REQUIRE_TOTP = False
    admin, client = (
        User.objects.create_user("admin", role=Role.ADMIN, all_forums=True),
        Client(SERVER_NAME="localhost"),
    )
    client.force_login(admin)
    entries = (audit.entry(Event.EXCERPT_READ, actor=admin, revision=number) for number in range(rows))
    AuditEntry.objects.bulk_create(entries, batch_size=5000)
    work = {
        "Sealing": lambda: sum(iter(audit.seal, 0)),
        "CSV export": lambda: sum(map(len, client.post("/admin/audit/export/"))),
        "`audit_verify`": verify,
    }
    table("Work", "Rows a second")
    for name, each in work.items():
        row(name, f"{rows / seconds(each):,.0f}")
    print(f"\n{machine()}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with own_home():
        measure(rows)


if __name__ == "__main__":
    main()
