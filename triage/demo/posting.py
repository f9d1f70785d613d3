"""Sends the invented forum through the API, as a real forum would."""

import json
import time
from datetime import timedelta
from importlib.resources import files
from typing import Any
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from django.conf import settings
from django.utils import timezone

from triage.actions import forums
from triage.demo.accounts import require_demo
from triage.models import Forum, Reading, Revision
from triage.selectors.access import token_digest

NAME = "Harbour (demo)"
WAIT_FOR_SCORES = 90


def post_forum() -> tuple[int, int]:
    """Returns the number of members and of posts. Running it again changes nothing."""
    require_demo()
    members = json.loads(files("triage.demo").joinpath("forum.json").read_text(encoding="utf-8"))["members"]
    forum = Forum.objects.filter(name=NAME).first() or forums.add_forum(name=NAME)
    if not forum.posts.exists():
        token = forums.issue_token(forum=forum)
        _send_all(token, members)
        forums.revoke_token(token=forum.tokens.get(digest=token_digest(token)))

    give_up = time.monotonic() + WAIT_FOR_SCORES
    while Revision.objects.filter(reading=Reading.PENDING).exists() and time.monotonic() < give_up:
        time.sleep(0.2)
    return forum.members.count(), forum.posts.count()


def _send_all(token: str, members: list[dict[str, Any]]) -> None:
    now, posts, edits = timezone.now(), [], []
    for member in members:
        _call(
            token, "PUT", f"members/{quote(member['id'])}/consent", {"granted": True, "policy_version": "1"}
        )
        for number, written in enumerate(member["posts"], 1):
            at = now - timedelta(hours=written["hours_ago"])
            post = {
                **written,
                "id": f"{member['id']}-{number}",
                "member": member["id"],
                "created_at": at.isoformat(),
            }
            post["url"] = f"https://forum.example/t/{written['thread']}"
            posts.append(post)
            if edited := written.get("edited_text"):
                edits.append({**post, "text": edited, "edited_at": now.isoformat()})
    _call(token, "POST", "posts", {"posts": posts + edits})


def _call(token: str, method: str, path: str, body: dict[str, Any]) -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = Request(
        f"{settings.HOME.local_url}/api/v1/{path}", json.dumps(body).encode(), headers, method=method
    )
    build_opener(ProxyHandler({})).open(request, timeout=60).close()
