"""Forums as their admins see them, with their API tokens."""

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from triage.errors import Refused
from triage.models import ApiToken, Forum, Member, User
from triage.selectors.access import forums_of


def forums_with_counts(user: User) -> QuerySet[Forum]:
    members = Member.objects.filter(forum=OuterRef("pk"), held_until=None).values("forum")
    return (
        forums_of(user)
        .annotate(
            live_tokens=Count("tokens", filter=Q(tokens__revoked_at=None)),
            consenting=Subquery(members.annotate(count=Count("pk")).values("count")),
        )
        .order_by("name")
    )


def tokens_of(forum: Forum) -> QuerySet[ApiToken]:
    return forum.tokens.order_by(F("revoked_at").desc(nulls_first=True), "-pk")


def live_token_ending(forum: Forum, ending: str) -> ApiToken:
    live = list(forum.tokens.filter(revoked_at=None).order_by("pk"))
    found = [token for token in live if token.hint == ending[-4:]]
    if len(found) > 1:
        raise Refused(f"Several tokens of {forum} end alike. Revoke the right one on the forum's admin page.")
    if not found:
        endings = ", ".join(token.hint for token in live) or "none"
        raise Refused(f"No token of {forum} ends like that. Endings of its tokens in use: {endings}.")
    return found[0]
