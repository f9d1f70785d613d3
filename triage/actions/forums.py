import secrets

from django.db import transaction
from django.utils import timezone

from triage.actions import audit
from triage.errors import Refused
from triage.models import ApiToken, Event, Forum, User
from triage.selectors.access import token_digest


@transaction.atomic
def add_forum(*, name: str, actor: User | None = None) -> Forum:
    name = name.strip()
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise Refused("A forum's name has 1 to 100 printable characters.")
    if Forum.objects.filter(name__iexact=name).exists():
        raise Refused(f"There is already a forum called {name}.")
    forum = Forum.objects.create(name=name)
    audit.record(Event.FORUM_ADDED, actor=actor, forum=forum)
    return forum


@transaction.atomic
def issue_token(*, forum: Forum, actor: User | None = None) -> str:
    """Returns the token, which is stored only as a hash and cannot be shown again."""
    token = f"lantern_{secrets.token_hex(24)}"
    row = ApiToken.objects.create(forum=forum, digest=token_digest(token), hint=token[-4:])
    audit.record(Event.TOKEN_ISSUED, actor=actor, forum=forum, token=row.pk)
    return token


@transaction.atomic
def revoke_token(*, token: ApiToken, actor: User | None = None) -> None:
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(Event.TOKEN_REVOKED, actor=actor, forum=token.forum, token=token.pk)
