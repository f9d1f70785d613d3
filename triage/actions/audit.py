"""Writes the audit log, and seals it into a chain."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from django.db import transaction

from triage.connectors import ledger
from triage.models import AuditEntry, Case, Event, Forum, Member, User
from triage.selectors import chain

SEAL_BATCH = 2000


class Name(str):
    """A word from Lantern's own code, such as a field's name. Never anything that a person typed."""


def entry(
    event: Event,
    *,
    actor: User | None = None,
    forum: Forum | None = None,
    member: Member | None = None,
    case: Case | None = None,
    **details: Any,
) -> AuditEntry:
    """A signed row, not yet saved. A case implies its member, and a member their forum."""
    _refuse_text(details.values())
    subject = case or member
    row = AuditEntry(
        event=event,
        actor_id=actor.pk if actor else None,
        actor_role=actor.role if actor else "",
        forum_id=subject.forum_id if subject else forum.pk if forum else None,
        member_id=case.member_id if case else member.pk if member else None,
        case_id=case.pk if case else None,
        details=details,
    )
    row.signature = chain.signature(row)
    return row


def record(event: Event, **fields: Any) -> None:
    """Takes the arguments of `entry`. Call it inside the transaction of the change that it records."""
    entry(event, **fields).save()


def _refuse_text(values: Iterable[Any]) -> None:
    for value in values:
        if isinstance(value, list):
            _refuse_text(value)
        elif not (value is None or isinstance(value, int | Enum | Name)):
            raise TypeError("Audit details are ids, choices and audit.Name values, never free text.")


def seal() -> int:
    """Chains the oldest unsealed rows, and returns how many.

    Writers insert plain rows and one sealer links them: linking on insert forks the chain, or needs a lock
    that deadlocks. A second sealer would fail on the unique position.
    """
    with transaction.atomic():
        head = chain.head()
        rows = list(AuditEntry.objects.filter(position=None).order_by("pk")[:SEAL_BATCH])
        for row in rows:
            head = chain.extend(head, row)
            row.position, row.seal = head
        AuditEntry.objects.bulk_update(rows, ["position", "seal"], batch_size=200)
    # A kept head that the log no longer holds is the evidence of a cut, so it is never overwritten.
    if rows and chain.holds(chain.kept_head()):
        ledger.keep_audit_head(str(head))
    return len(rows)
