"""Sends replies at most once, and makes sure that a person hears of one that did not arrive."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.actions import audit, concerns
from triage.actions.discourse.errands import api_of, ask
from triage.actions.locks import lock_members
from triage.connectors.discourse.api import Api
from triage.connectors.reply_hook import Receiver
from triage.connectors.web import Busy, NotReached, Unavailable
from triage.models import Case, Event, Member, State, Why
from triage.models.connections import Kind, Urgency
from triage.models.replies import Progress, Reply
from triage.selectors.connections import discourse_of, reply_hook_of

LEASE = timedelta(seconds=90)
SETTLED_AFTER = timedelta(seconds=75)
"""A forum can still be at work on a request that timed out, so until then "not found" proves nothing."""
LOOK_AGAIN = timedelta(seconds=10)
WAIT_FOR_FORUM = timedelta(minutes=2)
STOP_LOOKING = timedelta(minutes=15)


@transaction.atomic
def lease_replies(limit: int) -> list[int]:
    due = Reply.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    ids = list(due.select_for_update(skip_locked=True).values_list("pk", flat=True)[:limit])
    Reply.objects.filter(pk__in=ids).update(due_at=timezone.now() + LEASE)
    return ids


def advance(reply_id: int) -> None:
    for reply in Reply.objects.filter(pk=reply_id).select_related("case__member", "case__forum", "by"):
        if reply.progress == Progress.WAITING and timezone.now() - reply.asked_at > STOP_LOOKING:
            # After a long stop the words may no longer fit, so a person decides.
            progress = Progress.UNKNOWN if reply.tried_at else Progress.FAILED
            _finish(reply, progress, "Lantern could not send it in time.")
        elif reply.progress == Progress.WAITING:
            _send(reply)
        elif reply.progress == Progress.UNSURE:
            _look(reply)


def _send(reply: Reply) -> None:
    try:
        if reply.tried_at and _route(reply).was_sent(reply.key):
            _finish(reply, Progress.SENT)
            return
        send = _addressed(reply)
    except Unavailable as error:
        _not_sent(reply, error, Progress.UNKNOWN if reply.tried_at else Progress.FAILED)
        return
    if not _leave(reply):
        return
    try:
        send(key=reply.key, title=reply.title, text=reply.text)
    except NotReached as error:
        _update(reply, tried_at=None)
        _not_sent(reply, error, Progress.FAILED)
    except Unavailable:
        _look(reply)
    else:
        _finish(reply, Progress.SENT)


def _route(reply: Reply) -> Api | Receiver:
    if site := discourse_of(reply.case.forum):
        return api_of(site, Urgency.REPLY)
    if hook := reply_hook_of(reply.case.forum):
        return Receiver(hook.url, hook.secret)
    raise NotReached("The forum is no longer set up for replies.")


def _addressed(reply: Reply) -> Callable[..., None]:
    route, member = _route(reply), reply.case.member
    if isinstance(route, Receiver):
        return partial(route.send, member=member.external_id)
    # Messages go by name, and a name that the member has given up may be someone else's by now.
    user = route.user(int(member.external_id)) if member.external_id.isdecimal() else None
    site = discourse_of(reply.case.forum)
    if site and hasattr(member, "membership") and not (user and user.is_in(site.group_number)):
        ask(site, Kind.MEMBER, Urgency.LIVE, int(member.external_id), member=member)
        raise NotReached("The member seems to have left the consent group or the forum.")
    if user is None or not (hasattr(member, "membership") or user.username == member.name):
        raise NotReached("Discourse does not know this member.")
    return partial(route.send_message, username=user.username)


def _leave(reply: Reply) -> bool:
    """Committed before the request, so that after a worker's death the next one looks and does not send."""
    with transaction.atomic():
        if lock_members(pk=reply.case.member_id, held_until=None):
            now = timezone.now()
            return _update(reply, progress=Progress.UNSURE, tried_at=now, due_at=now + LEASE)
    _finish(reply, Progress.FAILED, "The member withdrew consent before it was sent.")
    return False


def _not_sent(reply: Reply, error: Unavailable, progress: Progress) -> None:
    now = timezone.now()
    if isinstance(error, Busy) and now + error.wait < reply.asked_at + WAIT_FOR_FORUM:
        _update(reply, progress=Progress.WAITING, due_at=now + error.wait)
    else:
        _finish(reply, progress, str(error))


def _look(reply: Reply) -> None:
    waited = timezone.now() - (reply.tried_at or reply.asked_at)
    try:
        if _route(reply).was_sent(reply.key):
            _finish(reply, Progress.SENT)
        elif waited >= SETTLED_AFTER:
            _finish(reply, Progress.FAILED, "The forum did not confirm it, and has no such message.")
        else:
            _update(reply, due_at=timezone.now() + LOOK_AGAIN)
    except Unavailable as error:
        if waited >= STOP_LOOKING:
            _finish(reply, Progress.UNKNOWN, str(error))
            return
        with transaction.atomic():
            wait = max(error.wait, LOOK_AGAIN) if isinstance(error, Busy) else LOOK_AGAIN
            members = lock_members(pk=reply.case.member_id)
            due_at = timezone.now() + min(wait, WAIT_FOR_FORUM)
            if _update(reply, due_at=due_at, problem=str(error)) and waited >= WAIT_FOR_FORUM:
                _flag(reply, members[0])


@transaction.atomic
def _finish(reply: Reply, progress: Progress, problem: str = "") -> None:
    members, sent = lock_members(pk=reply.case.member_id), progress == Progress.SENT
    # The forum's own words can be in it.
    problem = "".join(filter(str.isprintable, problem[:500]))
    sent_at = timezone.now() if sent else None
    if _update(reply, progress=progress, problem=problem, due_at=None, sent_at=sent_at):
        event = Event.REPLY_SENT if sent else Event.REPLY_FAILED
        audit.record(event, actor=reply.by, case=reply.case, reply=reply.pk, progress=progress)
        if not sent:
            _flag(reply, members[0])


def _update(reply: Reply, **values: Any) -> bool:
    """False if the reply was erased, or another worker has moved it on."""
    changed = _unchanged(reply).update(**values)
    for name, value in values.items():
        setattr(reply, name, value)
    return changed == 1


def _unchanged(reply: Reply) -> QuerySet[Reply]:
    return Reply.objects.filter(pk=reply.pk, progress=reply.progress, asked_at=reply.asked_at)


def _flag(reply: Reply, member: Member) -> None:
    """Puts the trouble before a person. A case that left the queue on the strength of the reply returns."""
    if not member.consents or not _unchanged(reply).filter(flagged=False).update(flagged=True):
        return
    case, now = Case.objects.select_related("lead").get(pk=reply.case_id), timezone.now()
    concerns.add_concern(member, Why.REPLY_FAILED, since=now, level=case.level, revision=case.lead)
    if case.state in (State.CLOSED, State.WATCHED) and case.band <= 2:
        concerns.add_concern(member, Why(case.why), since=now, level=case.level, revision=case.lead)
