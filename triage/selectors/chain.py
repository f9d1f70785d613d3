"""The audit log's hash chain, and its verification."""

import json
import re
from dataclasses import dataclass
from datetime import UTC
from typing import NamedTuple

from triage.connectors import ledger
from triage.errors import Refused
from triage.keys import keyed_hash
from triage.models import AuditEntry


class Head(NamedTuple):
    position: int
    seal: str

    def __str__(self) -> str:
        return f"{self.position}:{self.seal}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        if not (match := re.fullmatch(r"(\d{1,18}):([0-9a-f]{40}|)", text.strip())):
            raise Refused("A head is a position, a colon and 40 hex digits, as audit_head prints it.")
        return cls(int(match[1]), match[2])


START = Head(0, "")


def signature(row: AuditEntry) -> str:
    at = row.at.astimezone(UTC).isoformat()
    fields = [
        at,
        row.event,
        row.actor_id,
        row.actor_role,
        row.forum_id,
        row.member_id,
        row.case_id,
        row.details,
    ]
    return keyed_hash("audit", json.dumps(fields, sort_keys=True))


def extend(head: Head, row: AuditEntry) -> Head:
    return Head(head.position + 1, keyed_hash("audit", str(head), str(row.pk), row.signature))


def head() -> Head:
    last = (
        AuditEntry.objects.exclude(position=None)
        .order_by("-position")
        .values_list("position", "seal")
        .first()
    )
    return Head(last[0] or 0, last[1]) if last else START


def kept_head() -> Head:
    """The head that the sealer last wrote outside the database."""
    return Head.parse(text) if (text := ledger.audit_head()) else START


def holds(known: Head) -> bool:
    return known == START or AuditEntry.objects.filter(position=known.position, seal=known.seal).exists()


@dataclass(frozen=True)
class Verdict:
    head: Head
    unsealed: int = 0
    problem: str | None = None


def verify(exported: Head = START) -> Verdict:
    """Checks every row and link, and that the log still reaches the kept head and an exported one."""
    kept, reached, unsealed = kept_head(), START, 0
    for row in AuditEntry.objects.order_by("position", "pk").iterator(chunk_size=5000):
        if row.signature != signature(row):
            return Verdict(reached, problem=f"Row {row.pk} was altered or forged.")
        if row.position is None:
            unsealed += 1
            continue
        expected = extend(reached, row)
        if row.position != expected.position:
            return Verdict(
                reached, problem=f"Row {row.pk} follows a gap: position {expected.position} is gone."
            )
        if row.seal != expected.seal:
            return Verdict(
                reached, problem=f"Row {row.pk} does not fit the chain at position {row.position}."
            )
        reached = expected
    for known, source in ((exported, "exported"), (kept, "kept")):
        if not holds(known):
            problem = f"The log's end was cut off: it no longer holds the {source} head at {known.position}."
            return Verdict(reached, unsealed, problem)
    return Verdict(reached, unsealed)
