"""The audit log's hash chain, and its verification."""

import json
import re
import secrets
from dataclasses import dataclass
from datetime import UTC
from typing import NamedTuple

from django.db.models import Count

from triage.connectors import ledger
from triage.errors import Refused
from triage.keys import keyed_hash
from triage.models import AuditEntry, Event

_NONCE = 8
_SIGNED = ("event", "actor_id", "actor_role", "forum_id", "member_id", "case_id", "details")


class Head(NamedTuple):
    position: int
    seal: str

    def __str__(self) -> str:
        return f"{self.position}:{self.seal}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        if not re.fullmatch(r"0:|[0-9]{1,18}:[0-9a-f]{40}", text := text.strip().lower()):
            raise Refused("A head is a position, a colon and 40 hex digits, as audit_head prints it.")
        position, seal = text.split(":")
        return cls(int(position), seal)


START = Head(0, "")


def sign(row: AuditEntry) -> str:
    """A nonce and a keyed hash. No two rows share a signature, so a copy of a true row shows as forged."""
    return _signature(row, secrets.token_hex(_NONCE // 2))


def _signature(row: AuditEntry, nonce: str) -> str:
    fields = [row.at.astimezone(UTC).isoformat(), *(getattr(row, name) for name in _SIGNED)]
    return nonce + keyed_hash("audit", nonce, json.dumps(fields, sort_keys=True))[_NONCE:]


def extend(head: Head, row_id: int, signature: str) -> Head:
    return Head(head.position + 1, keyed_hash("audit", str(head), str(row_id), signature))


def head() -> Head:
    last = AuditEntry.objects.exclude(position=None).order_by("-position").first()
    return Head(last.position or 0, last.seal) if last else START


def kept_head() -> Head | None:
    """The head that the sealer last wrote outside the database, or None if that file is damaged."""
    try:
        text = ledger.audit_head()
        return START if text is None else Head.parse(text)
    except (Refused, UnicodeDecodeError):
        return None


def holds(known: Head | None) -> bool:
    if known is None:
        return False
    return known == START or AuditEntry.objects.filter(position=known.position, seal=known.seal).exists()


def accepted_cuts() -> list[AuditEntry]:
    return list(AuditEntry.objects.filter(event=Event.CUT_ACCEPTED).order_by("at"))


def restores() -> list[AuditEntry]:
    return list(AuditEntry.objects.filter(event=Event.BACKUP_RESTORED).order_by("at"))


@dataclass(frozen=True)
class Verdict:
    head: Head
    unsealed: int = 0
    problem: str | None = None


def verify(exported: Head = START) -> Verdict:
    """Checks every row and link, and that the log still reaches the kept head and an exported one."""
    verdict = verify_rows()
    if not verdict.problem and (problem := _cut(exported, "exported") or _cut(kept_head(), "kept")):
        return Verdict(verdict.head, verdict.unsealed, problem)
    return verdict


def _cut(known: Head | None, source: str) -> str | None:
    if known is None:
        return "The kept head in ledger/audit-head is damaged, so a cut-off end would not show."
    if holds(known):
        return None
    return (
        f"The log's end was cut off, or an older backup was restored: it no longer holds the {source} head "
        f"at position {known.position}."
    )


def verify_rows() -> Verdict:
    shared = AuditEntry.objects.values("signature").annotate(rows=Count("pk"))
    copied = set(shared.filter(rows__gt=1).values_list("signature", flat=True))
    originals: dict[str, int] = {}
    reached, unsealed = START, 0
    for row in AuditEntry.objects.order_by("position", "pk").iterator(chunk_size=5000):
        expected = extend(reached, row.pk, row.signature)
        if row.signature != _signature(row, row.signature[:_NONCE]):
            first = reached == START and not unsealed
            problem = "was altered or forged" + (", or this home has another audit key" if first else "")
        elif row.signature in copied and originals.setdefault(row.signature, row.pk) != row.pk:
            problem = f"is a forged copy of row {originals[row.signature]}"
        elif row.position is None:
            unsealed += 1
            continue
        elif row.position > expected.position:
            problem = f"follows a gap: position {expected.position} is gone"
        elif (row.position, row.seal) != expected:
            problem = f"does not fit the chain at position {row.position}"
        else:
            reached = expected
            continue
        return Verdict(reached, problem=f"Row {row.pk} {problem}.")
    return Verdict(reached, unsealed)
