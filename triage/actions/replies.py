"""What staff do with replies. A worker sends them, in `reply_sending`."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from triage import jobs
from triage.actions import audit
from triage.actions.claims import take_claim
from triage.actions.locks import lock_case
from triage.actions.reading import ONE_READING
from triage.errors import Refused
from triage.models import AuditEntry, Case, Event, State, User
from triage.models.replies import UNDER_WAY, Draft, Progress, Reply
from triage.selectors.replies import replies_of, why_not_write
from triage.text.reply_templates import blanks_in


@transaction.atomic
def send_reply(*, case: Case, user: User, key: UUID, title: str, text: str) -> Reply:
    """The key comes with the form, so pressing send twice sends once."""
    case = lock_case(case)
    if earlier := Reply.objects.filter(key=key).first():
        if (earlier.case_id, earlier.title, earlier.text) == (case.pk, title, text):
            return earlier
        raise Refused("This form has sent a reply already. Press send again to send these words as well.")
    if not (title and text):
        raise Refused("A reply needs a subject and a message.")
    if blanks := blanks_in(f"{title}\n{text}"):
        raise Refused(f"Replace {{{blanks[0]}}} with your own words, or take it out, before you send.")
    _take_turn(case, user)
    reply = Reply.objects.create(case=case, by=user, key=key, title=title, text=text, due_at=timezone.now())
    Draft.objects.filter(case=case, by=user).delete()
    _set_off(reply, case, user)
    return reply


@transaction.atomic
def send_again(*, case: Case, user: User, reply: Reply) -> None:
    """Keeps the key, so the member gets it once even if the first attempt arrived after all."""
    case = lock_case(case)
    for fresh in replies_of(case.member).filter(pk=reply.pk):
        if fresh.given_up:
            _take_turn(case, user)
            fresh.case, fresh.by, fresh.progress, fresh.problem = case, user, Progress.WAITING, ""
            fresh.asked_at = fresh.due_at = timezone.now()
            fresh.flagged = False
            fresh.save()
            _set_off(fresh, case, user)


def _take_turn(case: Case, user: User) -> None:
    if reason := why_not_write(case, user):
        raise Refused(reason)
    if replies_of(case.member).filter(progress__in=UNDER_WAY).exists():
        raise Refused("Another reply is on its way. You can send this once Lantern knows what became of it.")
    if case.state == State.QUEUED:
        take_claim(case, user)


def _set_off(reply: Reply, case: Case, user: User) -> None:
    audit.record(Event.REPLY_REQUESTED, actor=user, case=case, reply=reply.pk)
    jobs.wake(jobs.REPLY)


@transaction.atomic
def keep_draft(*, case: Case, user: User, key: UUID, title: str, text: str) -> None:
    case = lock_case(case)
    # A save can arrive just after the send that it was typed for.
    if case.member.consents and not Reply.objects.filter(key=key).exists():
        Draft.objects.update_or_create(
            case=case, by=user, defaults={"key": key, "title": title, "text": text}
        )


@transaction.atomic
def read_replies(*, case: Case, user: User) -> list[Reply]:
    """They are part of the case's page, so this is a reading of its own only if that page was not opened."""
    replies = list(replies_of(case.member))
    read = AuditEntry.objects.filter(
        event=Event.CASE_READ, actor_id=user.pk, case_id=case.pk, at__gte=timezone.now() - ONE_READING
    )
    if replies and not read.exists():
        audit.record(Event.CASE_READ, actor=user, case=case, replies=[reply.pk for reply in replies])
    return replies
