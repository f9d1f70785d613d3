"""Backs the database up, and restores it without anyone who has been erased since."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from triage.actions import audit, installation, restored
from triage.connectors import backup_file, dumps, ledger
from triage.connectors.backup_file import Label
from triage.errors import Refused
from triage.keys import fingerprints
from triage.models import Event, Forum, Member, Pulse, Tombstone, User
from triage.models.deployment import Worker
from triage.models.imports import FilePart
from triage.models.replies import Progress, Reply
from triage.selectors import chain
from triage.selectors import installation as machine

CACHE_TABLE = settings.CACHES["default"]["LOCATION"]
# Sign-ins that may have ended, the words of people who never consented, and signs of life.
LEFT_EMPTY = [model._meta.db_table for model in (Session, FilePart, Pulse, Worker)]


@dataclass(frozen=True)
class Restored:
    label: Label
    erased: int
    audit_problem: str | None


def back_up(path: Path) -> None:
    if path.exists():
        raise Refused(f"{path} exists, and a backup never replaces a file.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    if settings.HOME.shared:
        machine.require_ledger()
    label = Label(
        made_at=int(timezone.now().timestamp()),
        demo=settings.DEMO,
        keys=fingerprints(),
        ledger=ledger.establish(),
        erasures=len(ledger.erasures()),
        migrations=sorted(machine.migrations()[1]),
    )
    audit.record(Event.BACKUP_MADE)
    backup_file.write(path, label, dumps.dump(leave_empty=LEFT_EMPTY))


def check(path: Path, *, ledger_is_lost: bool = False) -> Label:
    with path.open("rb") as file:
        return _checked(backup_file.Reader(file), ledger_is_lost)


def _checked(backup: backup_file.Reader, ledger_is_lost: bool) -> Label:
    label = backup.label
    if label.demo != settings.DEMO:
        kind = "the demo" if label.demo else "real data"
        raise Refused(f"This is a backup of {kind}. Set LANTERN_DEMO={int(label.demo)}.")
    if names := machine.other_keys(label.keys):
        raise Refused(
            f"The backup was made with other keys ({names}). Copy `secrets` from its home into "
            f"{settings.HOME.state}, or set the variables that `lantern secrets` printed there."
        )
    backup.verify()
    newer = {name for name in label.migrations if name.startswith("triage.")} - machine.migrations()[0]
    if newer:
        raise Refused(f"The backup is from a newer Lantern, which has {min(newer)}. Upgrade first.")
    if not ledger_is_lost and (ledger.identity() != label.ledger or len(ledger.erasures()) < label.erasures):
        raise Refused(
            "The ledger here is another one than the backup's, or an older copy, so members who were erased "
            f"since would come back. Copy the latest `ledger` folder into {settings.HOME.state}, or set "
            "LANTERN_LEDGER_URL. If it is gone for good, add --ledger-is-lost."
        )
    return label


def restore(path: Path, *, replace: bool = False, ledger_is_lost: bool = False) -> Restored:
    """Builds and cleans a second database, so that the real one never holds an erased member."""
    with path.open("rb") as file:
        backup = backup_file.Reader(file)
        label = _checked(backup, ledger_is_lost)
        if others := dumps.other_connections():
            raise Refused(
                f"The database has {others} other connections. Stop Lantern on every machine first."
            )
        if not replace and _holds_data():
            raise Refused(
                "The database holds data, which a restore destroys. If you mean that, add --replace."
            )
        if ledger_is_lost:
            _save_tombstones()
        with dumps.replacement():
            dumps.load(backup.dump())
            call_command("migrate", verbosity=0)
            erased = restored.erase_again()
            # These may have been sent since, and a reply goes out at most once.
            Reply.objects.filter(progress=Progress.WAITING).update(
                progress=Progress.UNSURE, tried_at=timezone.now()
            )
            audit.record(Event.BACKUP_RESTORED, made=audit.Name(label.made), ledger_lost=ledger_is_lost)
            with connection.cursor() as cursor:
                cursor.execute("ANALYZE")
    installation.record()
    return Restored(label, erased, _resume_audit_log())


def _holds_data() -> bool:
    tables = set(connection.introspection.table_names())
    ours = {*connection.introspection.django_table_names(), "django_migrations", CACHE_TABLE}
    used = [model for model in (Forum, User) if model._meta.db_table in tables and model.objects.exists()]
    return bool(used or tables - ours)


def _save_tombstones() -> None:
    """The database that is being replaced may still know whom a lost ledger named."""
    if Tombstone._meta.db_table in connection.introspection.table_names():
        known, held = (
            ledger.erasures(),
            dict(Member.objects.exclude(held_until=None).values_list("key", "held_until")),
        )
        for key, at in Tombstone.objects.values_list("key", "withdrawn_at"):
            if key not in known or known[key] < at:
                ledger.note_kept_until(key, held.get(key) or timezone.now())
                ledger.add_erasure(key, at)


def _resume_audit_log() -> str | None:
    """Puts the rows that came after the backup on record as lost, unless more than that is wrong."""
    while audit.seal():
        pass
    if not (problem := chain.verify_rows().problem) and not chain.holds(chain.kept_head()):
        audit.accept_cut()
        audit.seal()
    return problem
