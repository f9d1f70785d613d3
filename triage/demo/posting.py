"""Sends the invented forum through the API, as a real forum would."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from importlib.resources import files
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from django.conf import settings
from django.utils import timezone

from triage.actions import forums, links
from triage.demo import history
from triage.demo.accounts import require_demo
from triage.demo.history import Post
from triage.models import Forum, Reading, Revision, Role, User
from triage.selectors.access import token_digest

NAME, ARCHIVE = "Harbour (demo)", "X archive (demo)"
WAIT_FOR_SCORES = 90


def post_forum() -> tuple[int, int]:
    """Returns the number of members and of posts. Running it again changes nothing."""
    require_demo()
    forum, archive = (
        Forum.objects.filter(name=name).first() or forums.add_forum(name=name) for name in (NAME, ARCHIVE)
    )
    if not forum.posts.exists():
        # In the machine's own zone, so that the member's night is the reader's too.
        _fill(forum, archive, timezone.now().astimezone())

    give_up = time.monotonic() + WAIT_FOR_SCORES
    while Revision.objects.filter(reading=Reading.PENDING).exists() and time.monotonic() < give_up:
        time.sleep(0.2)
    return forum.members.count(), forum.posts.count()


def _fill(forum: Forum, archive: Forum, now: datetime) -> None:
    with _token(forum) as token:
        pictured = history.posts_with_image(now)
        _send(token, _posts(now) + history.forum_posts(now) + pictured)
        for post in pictured:
            _call(token, "POST", f"post-images/{quote(post['id'])}", history.estuary(), "image/png")
    with _token(archive) as token:
        _send(token, history.tweets(now))
    links.link(
        member=forum.members.get(external_id=history.STORY["member"]),
        other=archive.members.get(),
        admin=User.objects.get(username=Role.ADMIN),
    )


def _posts(now: datetime) -> list[Post]:
    members = json.loads(files("triage.demo").joinpath("forum.json").read_text(encoding="utf-8"))["members"]
    posts, edits = [], []
    for member in members:
        for number, written in enumerate(member["posts"], 1):
            post = {
                **written,
                "id": f"{member['id']}-{number}",
                "member": member["id"],
                "created_at": now - timedelta(hours=written["hours_ago"]),
                "url": f"https://forum.example/t/{written['thread']}",
            }
            posts.append(post)
            if edited := written.get("edited_text"):
                edits.append({**post, "text": edited, "edited_at": now})
    return posts + edits


@contextmanager
def _token(forum: Forum) -> Iterator[str]:
    token = forums.issue_token(forum=forum)
    yield token
    forums.revoke_token(token=forum.tokens.get(digest=token_digest(token)))


def _send(token: str, posts: list[Post]) -> None:
    grant = json.dumps({"granted": True, "policy_version": "1"}).encode()
    for member in dict.fromkeys(post["member"] for post in posts):
        _call(token, "PUT", f"members/{quote(member)}/consent", grant)
    _call(token, "POST", "posts", json.dumps({"posts": posts}, default=datetime.isoformat).encode())


def _call(token: str, method: str, path: str, body: bytes, kind: str = "application/json") -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
    request = Request(f"{settings.HOME.local_url}/api/v1/{path}", body, headers, method=method)
    build_opener(ProxyHandler({})).open(request, timeout=60).close()
