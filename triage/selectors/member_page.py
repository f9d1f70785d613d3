"""What a member may see of what Lantern holds about them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.db.models import Count, Max, QuerySet
from django.db.models.functions import TruncHour
from django.urls import reverse
from django.utils import timezone

from triage.errors import Refused
from triage.models import AuditEntry, Member
from triage.models.audit import READS
from triage.models.histories import Digest, Signal
from triage.selectors import posts
from triage.selectors.links import linked_to
from triage.selectors.registry import training_of
from triage.selectors.replies import replies_to

LINK_LASTS = timedelta(minutes=15)
_SALT = "member page"


@dataclass(frozen=True)
class Link:
    url: str
    expires_at: datetime


def link_for(key: str) -> Link:
    """The token is in the fragment, which browsers send to no server, proxy or referrer."""
    token = signing.TimestampSigner(salt=_SALT).sign(key)
    return Link(f"{settings.SITE_URL}{reverse('member_page')}#{token}", timezone.now() + LINK_LASTS)


def member_with_token(token: str) -> Member | None:
    """None for a good link to someone of whom Lantern holds nothing."""
    try:
        key = signing.TimestampSigner(salt=_SALT).unsign(token, max_age=LINK_LASTS)
    except signing.BadSignature:
        raise Refused("This link has expired or is incomplete. Ask the forum for a new one.") from None
    return Member.objects.select_related("forum").filter(key=key).first()


def looks(member: Member) -> QuerySet[AuditEntry, Any]:
    """Which roles read the member's words, hour by hour, newest first."""
    reads = AuditEntry.objects.filter(member_id=member.pk, event__in=READS).annotate(hour=TruncHour("at"))
    return reads.values("hour", "actor_role").annotate(last=Max("at"), times=Count("pk")).order_by("-last")


def everything_about(member: Member) -> dict[str, Any]:
    cases = member.cases.prefetch_related("decisions").order_by("opened_at")
    marks = dict(Digest.objects.filter(member=member).values_list("post", "marks"))
    return {
        "forum": member.forum.name,
        "member": member.external_id,
        "name": member.name,
        "consent": list(member.consent_changes.values("granted", "policy_version", "via", "at")),
        "linked_accounts": linked_to(member).count(),
        "history_signal": Signal.objects.filter(accounts=[member.pk])
        .values_list("windows", flat=True)
        .first(),
        "posts": [
            _post(shown, marks.get(shown.post.pk, [])) for shown in posts.shown(posts.readable_posts(member))
        ],
        "cases": [
            {
                "opened_at": case.opened_at,
                "closed_at": case.closed_at,
                "decisions": [{"at": d.at, "outcome": d.outcome} for d in case.decisions.all()],
            }
            for case in cases
        ],
        "training": training_of(member),
        "replies": replies_to(member),
        "read_by": [{"role": look["actor_role"], "at": look["last"]} for look in looks(member)],
    }


def _post(shown: posts.ShownPost, marks: list[str]) -> dict[str, Any]:
    post = shown.post
    kept = ("thread", "reply_to", "url", "likes", "shares", "created_at", "deleted_at")
    fields = {name: getattr(post, name) for name in kept}
    return {
        "id": post.external_id,
        **fields,
        "revisions": [_wording(wording) for wording in shown.wordings],
        "emotions": [mark.removeprefix("emotion ") for mark in marks if mark.startswith("emotion ")],
        "images": [
            {"id": i.pk, "file": f"images/{i.pk}.jpg", "received_at": i.received_at, "score": i.score}
            for i in shown.images
        ],
    }


def _wording(wording: posts.Wording) -> dict[str, Any]:
    revision, score = wording.revision, wording.score
    scored = ("model", "level", "probabilities", "about", "distress", "evidence", "stressors", "topics")
    return {
        **{name: getattr(revision, name) for name in ("title", "text", "edited_at", "received_at")},
        "score": {name: getattr(score, name) for name in scored} if score else None,
        "corrected_stressors": wording.corrected,
    }
