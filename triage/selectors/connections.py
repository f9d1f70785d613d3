"""A forum's connection, and what Lantern holds from it."""

from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from triage.models import Forum, Member, Post
from triage.models.connections import Discourse, Errand, Kind, ReplyHook, Urgency


def discourse_of(forum: Forum | int) -> Discourse | None:
    return Discourse.objects.select_related("forum").filter(forum=forum).first()


def reply_hook_of(forum: Forum) -> ReplyHook | None:
    return ReplyHook.objects.filter(forum=forum).first()


def consenting(site: Discourse, user_ids: Iterable[int | None]) -> dict[int | None, Member]:
    wanted = {str(user_id) for user_id in user_ids if user_id is not None}
    members = Member.objects.filter(forum=site.forum_id, external_id__in=wanted, held_until=None)
    return {int(member.external_id): member for member in members.select_related("membership")}


def held_posts(site: Discourse, post_ids: Iterable[int | None]) -> QuerySet[Post]:
    wanted = {str(post_id) for post_id in post_ids if post_id is not None}
    return Post.objects.filter(forum=site.forum_id, external_id__in=wanted).select_related(
        "member", "removal"
    )


def due_errands() -> QuerySet[Errand]:
    return Errand.objects.filter(due_at__lte=timezone.now()).order_by("urgency", "due_at", "pk")


def forums_with_errands() -> list[int]:
    return list(due_errands().order_by().values_list("discourse", flat=True).distinct())


def backlog(site: Discourse) -> dict[str, int]:
    checks = Q(kind__in=[Kind.POST, Kind.TOPIC, Kind.MEMBER, Kind.GAP], urgency__lt=Urgency.BACKGROUND)
    return site.errands.aggregate(
        checks=Count("pk", filter=checks), earlier_posts=Count("pk", filter=Q(kind=Kind.PLACE))
    )
