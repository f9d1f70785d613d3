"""What an admin may know of one member: their consent and some counts, and none of their words."""

from dataclasses import dataclass, field
from datetime import datetime

from triage.models import AuditEntry, ConsentChange, Member, Tombstone
from triage.models.audit import READS
from triage.selectors.posts import readable_posts


@dataclass(frozen=True)
class Record:
    member: Member | None = None
    erased_at: datetime | None = None
    consent: list[ConsentChange] = field(default_factory=list)
    posts: int = 0
    cases: int = 0
    reads: int = 0


def record_of(key: str) -> Record:
    """`key` is made from a forum that the admin may see."""
    member = Member.objects.filter(key=key).first()
    if member is None:
        tombstone = Tombstone.objects.filter(key=key).first()
        return Record(erased_at=tombstone.withdrawn_at if tombstone else None)
    return Record(
        member=member,
        consent=list(member.consent_changes.all()),
        posts=readable_posts(member).count(),
        cases=member.cases.count(),
        reads=AuditEntry.objects.filter(member_id=member.pk, event__in=READS).count(),
    )
