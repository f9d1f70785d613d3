"""Stores, removes and recovers Discourse's posts."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from triage.actions import audit, intake
from triage.actions.discourse.errands import ask
from triage.actions.locks import lock_members
from triage.connectors.discourse import payloads
from triage.connectors.discourse.api import Api
from triage.connectors.web import Unavailable
from triage.incoming import IncomingPost
from triage.models import Event, Post, Revision
from triage.models.connections import Category, Discourse, Errand, Kind, Removal, Urgency
from triage.selectors.connections import consenting, held_posts


def store(site: Discourse, posts: Sequence[payloads.Post]) -> None:
    """The caller has made sure that they are public. Intake checks consent."""
    incoming = [
        IncomingPost(
            id=str(post.id),
            member=str(post.user_id),
            text=post.raw,
            # The title comes with every reply, but it is the first poster's words.
            title=(post.topic_title or "") if post.post_number == 1 else "",
            created_at=post.created_at,
            edited_at=post.updated_at if post.updated_at > post.created_at else None,
            thread=str(post.topic_id),
            url=f"{site.url}/p/{post.id}",
        )
        for post in posts
        if post.raw is not None and not post.user_deleted
    ]
    if incoming:
        intake.accept_posts(forum=site.forum, posts=incoming)


def take_in(site: Discourse, api: Api, posts: Sequence[payloads.Post]) -> None:
    """Makes what Lantern holds match what the API has just said of these posts."""
    authors = consenting(site, [post.user_id for post in posts])
    held = {post.external_id: post for post in held_posts(site, [post.id for post in posts])}
    is_read = {
        number: category_is_read(site, api, number)
        for number in {post.category_id for post in posts if post.user_id in authors and not post.is_private}
    }
    public, gone = [], []
    for post in posts:
        known = held.get(str(post.id))
        reassigned = known is not None and known.member.external_id != str(post.user_id)
        readable = (
            not (post.is_private or reassigned) and post.user_id in authors and is_read[post.category_id]
        )
        if readable:
            public.append(post)
        if known and (not known.member.consents or (reassigned and not _is_from_discourse(known))):
            continue
        # A deleted post is stored first and removed after, so that it is still scored.
        if (known and not readable) or (readable and (post.deleted_at or post.user_deleted)):
            gone.append(post.id)
        elif known and hasattr(known, "removal"):
            _recover(known)
    store(site, public)
    remove(site, held_posts(site, gone))


def remove(site: Discourse, posts: QuerySet[Post]) -> None:
    for post in posts.filter(deleted_at=None):
        with transaction.atomic():
            if lock_members(pk=post.member_id) and Post.objects.filter(pk=post.pk).exists():
                Removal.objects.get_or_create(post=post, defaults={"topic": post.thread})
                intake.delete_post(forum=site.forum, post_id=post.external_id)


@transaction.atomic
def _recover(post: Post) -> None:
    for member in lock_members(pk=post.member_id, held_until=None):
        audit.record(Event.POST_RECOVERED, member=member, post=post.pk)
        row = Post.objects.filter(pk=post.pk)
        if Revision.with_expired.filter(post=post).exists():
            row.update(deleted_at=None)
            Removal.objects.filter(post=post).delete()
            intake.show_on_open_cases({member.pk})
        else:
            # Its words are erased, and its row would refuse them.
            row.delete()


def check_post(site: Discourse, api: Api, errand: Errand) -> None:
    if post := api.post(errand.subject):
        _take_in_with_topic(site, api, post, api.topic(post.topic_id))
    else:
        remove(site, held_posts(site, [errand.subject]))


def fetch_place(site: Discourse, api: Api, errand: Errand) -> None:
    if post := api.post_at(errand.subject, errand.number):
        _take_in_with_topic(site, api, post, api.topic(post.topic_id))


def check_topic(site: Discourse, api: Api, errand: Errand) -> None:
    """A topic's event stands for an edit of its first post, and for a move or deletion of all its posts."""
    topic = api.topic(errand.subject)
    if topic and (first := api.post_at(topic.id, 1)):
        _take_in_with_topic(site, api, first, topic)
    is_public = topic and not (topic.deleted_at or topic.is_private)
    if topic and is_public and category_is_read(site, api, topic.category_id):
        changed = Post.objects.filter(forum=site.forum, removal__topic=str(errand.subject))
    else:
        changed = Post.objects.filter(forum=site.forum, thread=str(errand.subject), deleted_at=None)
    # Each is asked about singly, since it may have been moved to another topic.
    check_later(site, changed.select_related("member"), Urgency.RECENT)


def check_later(site: Discourse, posts: Iterable[Post], urgency: Urgency) -> None:
    for post in posts:
        if _is_from_discourse(post):
            ask(site, Kind.POST, urgency, int(post.external_id), member=post.member)


def _is_from_discourse(post: Post) -> bool:
    """A post from a file or the API can bear a number that means something else to Discourse."""
    linked = post.external_id.isdecimal() and post.url.endswith(f"/p/{post.external_id}")
    return linked or hasattr(post, "removal")


def _take_in_with_topic(site: Discourse, api: Api, post: payloads.Post, topic: payloads.Topic | None) -> None:
    if topic is None:
        raise Unavailable("The forum has a post but not its topic.")
    post.topic_title, post.topic_archetype, post.category_id = topic.title, topic.archetype, topic.category_id
    post.deleted_at = post.deleted_at or topic.deleted_at
    take_in(site, api, [post])


def category_is_read(site: Discourse, api: Api, number: int | None) -> bool:
    if number is None:
        return False
    if not site.categories.filter(number=number).exists() and (found := api.category(number)):
        keep_categories(site, [found])
    return any(category.is_read for category in site.categories.filter(number=number))


def read_categories(site: Discourse, api: Api, errand: Errand) -> None:
    listed = api.categories()
    keep_categories(site, listed)
    unlisted = site.categories.exclude(number__in=[category.id for category in listed])
    # An open one is looked up afresh at its next post. The others stay for the admin to choose from.
    unlisted.filter(restricted=False, chosen=False).delete()
    for number in unlisted.filter(chosen=False).order_by("?").values_list("number", flat=True)[:3]:
        keep_categories(site, filter(None, [api.category(number)]))


def keep_categories(site: Discourse, found: Iterable[payloads.Category]) -> None:
    Category.objects.bulk_create(
        [Category(discourse=site, number=c.id, name=c.name, restricted=c.read_restricted) for c in found],
        update_conflicts=True,
        unique_fields=["discourse", "number"],
        update_fields=["name", "restricted"],
    )
