"""Writes the audit log, and seals it into a chain."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from django.db import connection, transaction

from triage.connectors import ledger
from triage.errors import Refused
from triage.models import AuditEntry, Case, Event, Forum, Member, User
from triage.selectors import chain

SEAL_BATCH = 2000
_SEAL = """
    UPDATE triage_auditentry AS entry SET position = link.position, seal = link.seal
    FROM unnest(%s::bigint[], %s::bigint[], %s::text[]) AS link (id, position, seal) WHERE entry.id = link.id
"""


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
    row.signature = chain.sign(row)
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
    head, links = chain.head(), []
    unsealed = AuditEntry.objects.filter(position=None).order_by("pk")
    for pk, signature in unsealed.values_list("pk", "signature")[:SEAL_BATCH]:
        head = chain.extend(head, pk, signature)
        links.append((pk, *head))
    if links:
        with connection.cursor() as cursor:
            cursor.execute(_SEAL, [list(column) for column in zip(*links, strict=True)])
    _keep_head()
    return len(links)


def accept_cut() -> None:
    """After a restore, puts the loss on record and lets the kept head follow the log again."""
    kept = chain.kept_head()
    if chain.holds(kept):
        raise Refused("The log holds the kept head, so there is no cut to accept.")
    if problem := chain.verify_rows().problem:
        raise Refused(f"More is wrong than a lost end. {problem}")
    record(Event.CUT_ACCEPTED, lost_head=Name(kept) if kept else None)
    _keep_head(despite_cut=True)


@transaction.atomic
def _keep_head(*, despite_cut: bool = False) -> None:
    # One process writes the file at a time. Writers of rows never take this lock.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('kept audit head'))")
    kept, head = chain.kept_head(), chain.head()
    # A kept head that the log no longer holds is the evidence of a cut, so the sealer leaves it.
    if kept != head and (despite_cut or chain.holds(kept)):
        ledger.keep_audit_head(str(head))
