"""Which accounts belong to one person."""

from django.db.models import QuerySet

from triage.models import Member, User
from triage.models.histories import Link
from triage.selectors.access import scoped


def linked_to(member: Member) -> QuerySet[Member]:
    """The person's other accounts, in every forum."""
    person = Link.objects.filter(member=member).values("person")
    others = Member.objects.filter(link__person__in=person).exclude(pk=member.pk)
    return others.select_related("forum").order_by("pk")


def accounts_of(member: Member, user: User) -> list[Member]:
    """The member, then those of their linked accounts that are in the user's own forums."""
    return [member, *scoped(linked_to(member), user)]
