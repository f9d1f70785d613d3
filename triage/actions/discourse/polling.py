"""Reads Discourse's lists of posts, for whatever its webhooks did not deliver."""

from django.utils import timezone

from triage.actions.discourse import posts
from triage.actions.discourse.errands import GoOn, ask
from triage.actions.intake import HISTORY_AFTER
from triage.connectors.discourse import payloads
from triage.connectors.discourse.api import WINDOW, Api
from triage.models.connections import Discourse, Errand, Kind, Urgency
from triage.selectors.connections import held_posts

LOOK_AHEAD = 4 * WINDOW
MOST_IDS_COMPARED = 20_000


def read_newest(site: Discourse, api: Api, errand: Errand) -> None:
    page = api.latest_posts()
    posts.take_in(site, api, page)
    ids, seen = [post.id for post in page], site.newest_post
    if seen is not None and ids and min(ids) > seen + 1:
        ask(site, Kind.GAP, Urgency.LIVE, seen, number=min(ids), position=min(ids))
    elif seen is not None and not ids:
        # Where a page is a window of ids, private messages can fill the newest and hide the posts before.
        ask(site, Kind.GAP, Urgency.RECENT, seen, position=seen + LOOK_AHEAD)
    Discourse.objects.filter(pk=site.pk).update(newest_post=max([seen or 0, *ids]), polled_at=timezone.now())


def close_gap(site: Discourse, api: Api, errand: Errand) -> GoOn | None:
    page = api.latest_posts(errand.position)
    posts.take_in(site, api, page)
    before = _next_page(errand.position, page)
    return GoOn(before) if before > errand.subject + 1 else None


def read_again(site: Discourse, api: Api, errand: Errand) -> GoOn | None:
    """A list names no edits or deletions, but they show: the words differ, or the post is missing."""
    page = api.latest_posts(errand.position)
    posts.take_in(site, api, page)
    newest = max([site.newest_post or 0, *(post.id for post in page)])
    top = errand.position or newest + LOOK_AHEAD
    before = _next_page(errand.position or newest + WINDOW, page)
    missing = set(range(max(before, top - MOST_IDS_COMPARED), top)) - {post.id for post in page}
    posts.check_later(site, held_posts(site, missing).filter(deleted_at=None), Urgency(errand.urgency))

    week_ago = timezone.now() - HISTORY_AFTER
    past_the_week = errand.kind == Kind.PAST_WEEK and page and all(p.created_at < week_ago for p in page)
    return GoOn(before) if before > 1 and not past_the_week else None


def _next_page(before: int, page: list[payloads.Post]) -> int:
    """An empty page is not the end. The step is one short, as a window may or may not hold its own edge."""
    return min((post.id for post in page), default=before - (WINDOW - 1))


def list_history(site: Discourse, api: Api, errand: Errand) -> GoOn | None:
    """Finds a new member's earlier posts, newest first. The last may have come just before their consent."""
    member = errand.member
    if member is None or not member.consents:
        return None
    page, week_ago = api.activity(member.name, errand.position), timezone.now() - HISTORY_AFTER
    held = set(held_posts(site, [each.post_id for each in page]).values_list("external_id", flat=True))
    for each in page:
        if str(each.post_id) not in held:
            urgency = Urgency.RECENT if each.created_at > week_ago else Urgency.BACKGROUND
            ask(site, Kind.PLACE, urgency, each.topic_id, number=each.post_number, member=member)
    if not page:
        return None
    return GoOn(errand.position + len(page), Urgency.BACKGROUND if page[-1].created_at < week_ago else None)
