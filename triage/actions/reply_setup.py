"""What an admin sets up for replies."""

import secrets
from uuid import uuid4

from django.db import transaction

from triage.actions import audit
from triage.connectors.reply_hook import Receiver
from triage.connectors.web import Unavailable
from triage.errors import Refused
from triage.models import Event, Forum, User
from triage.models.connections import ReplyHook
from triage.models.replies import ReplyKit


@transaction.atomic
def change_kit(*, forum: Forum, actor: User, crisis_lines: str, templates: list[dict[str, str]]) -> None:
    ReplyKit.objects.update_or_create(
        forum=forum, defaults={"crisis_lines": crisis_lines, "templates": templates}
    )
    audit.record(Event.FORUM_CHANGED, actor=actor, forum=forum, reply_templates=len(templates))


@transaction.atomic
def set_reply_hook(*, forum: Forum, actor: User, url: str) -> str:
    """Returns the secret, to show once. Each address gets a new one, so none is used at two."""
    secret = secrets.token_hex(24)
    ReplyHook.objects.update_or_create(forum=forum, defaults={"url": url, "secret": secret})
    audit.record(Event.FORUM_CHANGED, actor=actor, forum=forum, reply_hook=True)
    return secret


@transaction.atomic
def remove_reply_hook(*, forum: Forum, actor: User) -> None:
    ReplyHook.objects.filter(forum=forum).delete()
    audit.record(Event.FORUM_CHANGED, actor=actor, forum=forum, reply_hook=False)


def try_reply_hook(hook: ReplyHook) -> None:
    """Asks about a reply that does not exist, so nobody is written to."""
    try:
        if Receiver(hook.url, hook.secret).was_sent(uuid4()):
            raise Refused("The receiver says it sent a reply that does not exist. It must look up the key.")
    except Unavailable as error:
        raise Refused(str(error)) from None
