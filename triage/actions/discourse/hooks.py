"""What a signed webhook sets off.

Only the body is signed, so its words are believed and its event name is not. Whatever would remove
something waits for the API to confirm it.
"""

from django.utils import timezone

from triage.actions.discourse import posts
from triage.actions.discourse.errands import MINUTE, ask
from triage.connectors.discourse import payloads
from triage.models import Post
from triage.models.connections import Discourse, Kind, Urgency
from triage.selectors.connections import consenting, held_posts

# Checking at every sign-in would spend the rate limit.
USER_EVENTS = ("user_updated", "user_anonymized", "user_destroyed")


def receive(site: Discourse, event: str, hook: payloads.Hook) -> None:
    if hook.post:
        _post(site, event, hook.post)
        _note(site, "post_hook_at")
    elif hook.topic and event != "topic_created":
        _topic(site, hook.topic)
    elif hook.user and event in USER_EVENTS:
        _check_member(site, hook.user.id)
    elif hook.group_user and hook.group_user.group_id == site.group_number:
        # Joining and leaving have the same body.
        _check_member(site, hook.group_user.user_id)
        ask(site, Kind.JOINS, Urgency.LIVE)
        _note(site, "group_hook_at")
    elif hook.ping:
        _note(site, "pinged_at")


def note_bad_signature(site: Discourse) -> None:
    _note(site, "bad_signature_at")


def _post(site: Discourse, event: str, post: payloads.Post) -> None:
    known = held_posts(site, [post.id]).first()
    author = consenting(site, [post.user_id]).get(post.user_id)
    category = site.categories.filter(number=post.category_id or 0).first()
    if post.is_private or author is None or (category and not category.is_read):
        posts.check_later(site, [known] if known else [], Urgency.LIVE)
        return
    stored = category is not None and not post.may_be_placeholder
    if stored:
        posts.store(site, [post])
    if not stored or event != "post_created":
        ask(site, Kind.POST, Urgency.LIVE, post.id, member=author)


def _topic(site: Discourse, topic: payloads.Topic) -> None:
    creator = topic.created_by.id if topic.created_by and not topic.is_private else None
    author = consenting(site, [creator]).get(creator)
    held = Post.objects.filter(forum=site.forum)
    if held.filter(thread=str(topic.id)).exists() or held.filter(removal__topic=str(topic.id)).exists():
        ask(site, Kind.TOPIC, Urgency.LIVE, topic.id)
    elif author:
        ask(site, Kind.PLACE, Urgency.LIVE, topic.id, number=1, member=author)


def _check_member(site: Discourse, user_id: int) -> None:
    if member := consenting(site, [user_id]).get(user_id):
        ask(site, Kind.MEMBER, Urgency.LIVE, user_id, member=member)


def _note(site: Discourse, field: str) -> None:
    """At most once a minute, so that a flood of hooks is not a flood of writes to one row."""
    now, last = timezone.now(), getattr(site, field)
    if last is None or now - last > MINUTE:
        Discourse.objects.filter(pk=site.pk).update(**{field: now})
