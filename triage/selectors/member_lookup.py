"""What an admin may know of one member: their consent and some counts, and none of their words."""

from dataclasses import dataclass, field
from datetime import datetime

from triage.models import AuditEntry, ConsentChange, Member, Tombstone, User
from triage.models.audit import READS
from triage.selectors.links import accounts_of, linked_to
from triage.selectors.posts import readable_posts


@dataclass(frozen=True)
class Record:
    member: Member | None = None
    erased_at: datetime | None = None
    consent: list[ConsentChange] = field(default_factory=list)
    posts: int = 0
    cases: int = 0
    reads: int = 0
    accounts: list[Member] = field(default_factory=list)
    """This one, and those linked to it in the admin's own forums."""
    linked: int = 0
    """How many others an erasure would take, in any forum."""

    @property
    def linked_elsewhere(self) -> int:
        return self.linked + 1 - len(self.accounts)


def member_with(key: str) -> Member | None:
    return Member.objects.select_related("forum").filter(key=key).first()


def is_known(key: str) -> bool:
    return member_with(key) is not None or Tombstone.objects.filter(key=key).exists()


def record_of(key: str, admin: User) -> Record:
    """`key` is made from a forum that the admin may see."""
    member = member_with(key)
    if member is None:
        tombstone = Tombstone.objects.filter(key=key).first()
        return Record(erased_at=tombstone.withdrawn_at if tombstone else None)
    return Record(
        member=member,
        consent=list(member.consent_changes.all()),
        posts=readable_posts(member).count(),
        cases=member.cases.count(),
        reads=AuditEntry.objects.filter(member_id=member.pk, event__in=READS).count(),
        accounts=accounts_of(member, admin),
        linked=linked_to(member).count(),
    )
