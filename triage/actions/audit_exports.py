"""Copies of the audit log that leave Lantern. Each is itself on the log before it starts."""

from collections.abc import Iterator

from triage.actions import audit
from triage.models import AuditEntry, Event, User
from triage.selectors import audit_log, chain


def export_log(*, user: User, filters: audit_log.Filters) -> Iterator[list[AuditEntry]]:
    narrowed = {
        "only_event": filters.event and Event(filters.event),
        "only_person": filters.person and filters.person.pk,
        "only_case": filters.case,
        "only_member": filters.member,
        "first_day": filters.first_day and audit.Name(filters.first_day),
        "last_day": filters.last_day and audit.Name(filters.last_day),
    }
    details = {name: value for name, value in narrowed.items() if value}
    audit.record(Event.EXPORTED, actor=user, forum=filters.forum, what=audit.Name("audit_log"), **details)
    return audit_log.in_batches(audit_log.entries(user, filters))


def export_head(*, user: User) -> chain.Head:
    head = chain.head()
    audit.record(Event.EXPORTED, actor=user, what=audit.Name("chain_head"), position=head.position)
    return head
