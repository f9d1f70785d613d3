"""Connecting a forum to Discourse, and testing the connection."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction

from triage.actions import audit
from triage.actions.discourse import posts
from triage.actions.discourse.errands import ask
from triage.connectors.discourse import payloads
from triage.connectors.discourse.api import Api
from triage.connectors.web import Unavailable
from triage.errors import Refused
from triage.models import Event, Forum, Member, User
from triage.models.connections import Category, Discourse, Kind, Urgency
from triage.selectors.connections import discourse_of

MEMBERS_COMPARED = 10


@dataclass
class Trial:
    """What a test of the connection found, in words for an admin."""

    passed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failure: str = ""
    group_number: int = 0
    categories: list[payloads.Category] = field(default_factory=list)


def try_out(site: Discourse) -> Trial:
    """Only reads, and changes nothing. The connection need not be saved."""
    trial, api = Trial(), Api(site.url, site.api_key, site.username)
    try:
        if not (account := api.account()).admin:
            raise Refused(f"{account.username} is not an admin of the forum. Use an admin’s key.")
        trial.passed.append(f"The forum answers, and the key works for its admin {account.username}.")
        _try_group(site, api, trial)
        if not Discourse.objects.filter(forum=site.forum, url=site.url).exists():
            _try_members(site, api, trial.group_number)
        api.latest_posts()
        trial.categories = api.categories()
        trial.passed.append("Posts and categories can be read.")
    except (Refused, Unavailable) as error:
        trial.failure = str(error)
    return trial


def _try_group(site: Discourse, api: Api, trial: Trial) -> None:
    group = api.group(site.group)
    if group is None:
        raise Refused(f"The forum has no group called {site.group}.")
    if group.automatic:
        raise Refused(f"Discourse fills the group {group.name} by itself, so being in it is not consent.")
    if site.group_number not in (None, group.id) and _in_group(site):
        raise Refused("That is not the group that this forum’s members joined. Add a new forum for it.")
    total = api.roster(site.group, limit=1).meta.total
    trial.group_number = group.id
    trial.passed.append(f"The group {group.name} has {total:,} member{'' if total == 1 else 's'}.")
    if not group.public_admission:
        trial.warnings.append("Members cannot join the group freely. Add only those who ask to be in it.")
    if not group.public_exit:
        trial.warnings.append("Members cannot leave the group freely. Allow it, so that they can withdraw.")


def _try_members(site: Discourse, api: Api, group_number: int) -> None:
    """On another site the same ids are other people, and the members here would seem to have left."""
    known = _in_group(site)
    for member in known:
        user = api.user(int(member.external_id))
        if user and user.username == member.name and user.is_in(group_number):
            return
    if known:
        raise Refused("This forum’s members are not in that site’s group. Add a new forum for another site.")


def _in_group(site: Discourse) -> list[Member]:
    members = Member.objects.filter(forum=site.forum, membership__isnull=False, held_until=None)
    return list(members.order_by("pk")[:MEMBERS_COMPARED])


def connect(
    *, forum: Forum, actor: User, url: str, api_key: str, username: str, group: str, policy_version: str
) -> tuple[Trial, str]:
    """Saves the connection if it passes its test. A new one comes with its hook secret, to show once."""
    site = discourse_of(forum) or Discourse(forum=forum, hook_secret=secrets.token_hex(24))
    is_new = not site.url
    if not api_key and site.url != url:
        raise Refused("Enter the key. A stored key is never sent to another address.")
    values = {"url": url, "username": username, "group": group, "policy_version": policy_version}
    values["api_key"] = api_key or site.api_key
    changed = [name for name, value in values.items() if getattr(site, name) != value]
    for name in changed:
        setattr(site, name, values[name])
    trial = try_out(site)
    if trial.failure:
        return trial, ""

    with transaction.atomic():
        site.group_number = trial.group_number
        # All of them together, so that two admins at once cannot pair one's key with the other's address.
        site.save(update_fields=None if is_new else [*values, "group_number"])
        if "url" in changed and not is_new and not _in_group(site):
            _forget_site(site)
        posts.keep_categories(site, trial.categories)
        _record(site, actor, *changed)
        for kind in (Kind.ROSTER, Kind.JOINS, Kind.NEWEST, Kind.CATEGORIES):
            ask(site, kind, Urgency.LIVE)
    return trial, site.hook_secret if is_new else ""


def _forget_site(site: Discourse) -> None:
    """With no member to know it by, it may be another site, where a ticked number is another category."""
    site.categories.all().delete()
    site.errands.all().delete()
    Discourse.objects.filter(pk=site.pk).update(newest_post=None, reconciled_at=None)


@transaction.atomic
def renew_hook_secret(*, site: Discourse, actor: User) -> str:
    site.hook_secret = secrets.token_hex(24)
    site.save(update_fields=["hook_secret"])
    _record(site, actor, "hook_secret")
    return site.hook_secret


@transaction.atomic
def choose_categories(*, site: Discourse, actor: User, chosen: Iterable[Category]) -> None:
    """Sets which restricted categories are read. The forum is then read again, to add or remove posts."""
    numbers = [category.number for category in chosen]
    site.categories.exclude(number__in=numbers).update(chosen=False)
    site.categories.filter(number__in=numbers).update(chosen=True)
    audit.record(Event.FORUM_CHANGED, actor=actor, forum=site.forum, restricted_categories=numbers)
    site.errands.filter(kind__in=[Kind.PAST_WEEK, Kind.EVERYTHING]).delete()
    ask(site, Kind.PAST_WEEK, Urgency.RECENT)
    ask(site, Kind.EVERYTHING, Urgency.BACKGROUND)


@transaction.atomic
def disconnect(*, site: Discourse, actor: User) -> None:
    """Forgets the key. Members and their posts stay."""
    _record(site, actor, "disconnected")
    site.delete()


def _record(site: Discourse, actor: User, *fields: str) -> None:
    audit.record(Event.FORUM_CHANGED, actor=actor, forum=site.forum, discourse=list(map(audit.Name, fields)))
