"""Consent follows the group: joining grants it and leaving withdraws it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from triage.actions import consent
from triage.actions.discourse.errands import GoOn, ask
from triage.actions.locks import lock_members
from triage.connectors.discourse import payloads
from triage.connectors.discourse.api import Api
from triage.connectors.web import Unavailable
from triage.models import Member, Tombstone, Via
from triage.models.connections import Discourse, Errand, Kind, Membership, Urgency
from triage.selectors.connections import consenting

NEWEST_MEMBERS = 100


def read_joins(site: Discourse, api: Api, errand: Errand) -> None:
    """Asks who joined last, so that Lantern need keep no id of someone whose consent is unconfirmed."""
    newest = api.roster(site.group, limit=NEWEST_MEMBERS).members
    if _admit(site, api, newest) == NEWEST_MEMBERS:
        ask(site, Kind.ROSTER, Urgency.RECENT)


def read_roster(site: Discourse, api: Api, errand: Errand) -> GoOn | None:
    memberships = Membership.objects.filter(member__forum=site.forum, member__held_until=None)
    page = api.roster(site.group, offset=errand.position)
    if errand.position == 0:
        memberships.update(listed=False)
    _admit(site, api, page.members)
    memberships.filter(member__external_id__in=[str(each.id) for each in page.members]).update(listed=True)
    read = errand.position + len(page.members)
    if read < page.meta.total:
        if not page.members:
            raise Unavailable("The forum listed only part of the consent group.")
        return GoOn(read)

    # Pages shift as people join and leave, so absence from them is only a reason to ask.
    for absent in memberships.filter(listed=False).select_related("member"):
        ask(site, Kind.MEMBER, Urgency.RECENT, int(absent.member.external_id), member=absent.member)
    if site.reconciled_at is None:
        ask(site, Kind.PAST_WEEK, Urgency.RECENT)
        ask(site, Kind.EVERYTHING, Urgency.BACKGROUND)
    Discourse.objects.filter(pk=site.pk).update(reconciled_at=timezone.now())
    return None


def check_member(site: Discourse, api: Api, errand: Errand) -> None:
    """A withdrawal erases, so it takes the word of both the user's record and the group's list."""
    asked_at, user = timezone.now(), api.user(errand.subject)
    if user and not api.is_anonymised(user.username):
        member = Member.objects.filter(forum=site.forum, external_id=str(user.id))
        member.update(name=user.username)
        was_in_group = Membership.objects.filter(member__in=member).exists()
        if user.is_in(site.group_number) or not was_in_group:
            return
        if any(each.id == user.id for each in api.roster(site.group, filter=user.username).members):
            raise Unavailable("The forum’s answers disagree on who is in the consent group.")
    consent.withdraw(forum=site.forum, member_id=str(errand.subject), via=Via.FORUM, at=asked_at)


def _admit(site: Discourse, api: Api, listed: Sequence[payloads.GroupMember]) -> int:
    """Grants as of the time of joining, so a later withdrawal in Lantern stands until they join anew."""
    members = consenting(site, [each.id for each in listed])
    keys = {each.id: consent.member_key(site.forum, str(each.id)) for each in listed}
    withdrawn = dict(Tombstone.objects.filter(key__in=keys.values()).values_list("key", "withdrawn_at"))
    unmarked = [
        each
        for each in listed
        if not hasattr(members.get(each.id), "membership")
        and (each.id in members or keys[each.id] not in withdrawn or withdrawn[keys[each.id]] < each.added_at)
    ]
    if unmarked and ((group := api.group(site.group)) is None or group.id != site.group_number):
        raise Unavailable("The consent group was renamed, or another group has taken its name.")
    for each in unmarked:
        if api.is_anonymised(each.username):
            consent.withdraw(forum=site.forum, member_id=str(each.id), via=Via.FORUM)
        else:
            _grant(site, each)
    for each in listed:
        member = members.get(each.id)
        if member and hasattr(member, "membership") and member.name != each.username:
            ask(site, Kind.MEMBER, Urgency.RECENT, each.id, member=member)
    return len(unmarked)


@transaction.atomic
def _grant(site: Discourse, joined: payloads.GroupMember) -> None:
    consent.grant(
        forum=site.forum,
        member_id=str(joined.id),
        policy_version=site.policy_version,
        at=joined.added_at,
        name=joined.username,
    )
    for member in lock_members(forum=site.forum, external_id=str(joined.id), held_until=None):
        Membership.objects.get_or_create(member=member)
        # Those who were in the group from the start are served faster by one reading of the whole forum.
        if site.reconciled_at:
            ask(site, Kind.HISTORY, Urgency.RECENT, joined.id, member=member)
            ask(site, Kind.NEWEST, Urgency.LIVE)
