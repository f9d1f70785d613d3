"""Discourse's API. Every address is the configured one plus a path that is written here."""

import json
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote, urlencode, urlsplit
from uuid import UUID

from pydantic import TypeAdapter, ValidationError

from triage.connectors import web
from triage.connectors.discourse import payloads

T = TypeVar("T")

WINDOW = 50
LARGEST_ROSTER_PAGE = 1000
SYSTEM_USER = -1
NEW_TOPIC, REPLY = 4, 5
_TOPIC_PATH = re.compile(r"/t/(?!external_id/)[^/]+/\d+(\.json)?$")
_adapter = cache(TypeAdapter)


class Api:
    """Every request is made inside `turn`, which can refuse it with Busy and sees the forum's own Busy."""

    def __init__(
        self, url: str, key: str, username: str, turn: Callable[[], AbstractContextManager[Any]] = nullcontext
    ) -> None:
        self._url, self._turn = url, turn
        # A header is sent as Latin-1, and Discourse reads its bytes as UTF-8.
        self._headers = {"Api-Key": key, "Api-Username": username.encode().decode("latin-1")}

    def account(self) -> payloads.Account:
        return self._get(payloads.Account, "/session/current.json", "current_user")

    def categories(self) -> list[payloads.Category]:
        """A site that loads its categories lazily lists only some."""
        return self._get(list[payloads.Category], "/site.json", "categories")

    def category(self, number: int) -> payloads.Category | None:
        return self._find(payloads.Category, f"/c/{number}/show.json", "category")

    def latest_posts(self, before: int = 0) -> list[payloads.Post]:
        query = {"before": before} if before else {}
        posts = self._get(list[payloads.Post], "/posts.json", "latest_posts", **query)
        return [post for post in posts if not before or post.id < before]

    def post(self, post_id: int) -> payloads.Post | None:
        """Without its topic's title, archetype or category."""
        return self._find(payloads.Post, f"/posts/{post_id}.json")

    def post_at(self, topic_id: int, number: int) -> payloads.Post | None:
        return self._find(payloads.Post, f"/posts/by_number/{topic_id}/{number}.json")

    def topic(self, topic_id: int) -> payloads.Topic | None:
        """None proves nothing: here Discourse answers with its "not found" page, just as a proxy might."""
        answer = self._ask(f"/t/{topic_id}.json")
        return None if answer.status == 404 else _parse(payloads.Topic, answer, "")

    def activity(self, username: str, offset: int) -> list[payloads.Activity]:
        query = {"username": username, "filter": f"{NEW_TOPIC},{REPLY}", "offset": offset}
        return self._get(list[payloads.Activity], "/user_actions.json", "user_actions", **query)

    def group(self, name: str) -> payloads.Group | None:
        return self._find(payloads.Group, f"/groups/{quote(name, safe='')}.json", "group")

    def roster(self, group: str, *, limit: int = LARGEST_ROSTER_PAGE, **query: Any) -> payloads.Roster:
        """The newest members come first."""
        path = f"/groups/{quote(group, safe='')}/members.json"
        return self._get(payloads.Roster, path, order="added_at", limit=limit, **query)

    def user(self, user_id: int) -> payloads.User | None:
        """None only for a deleted user."""
        user = self._find(payloads.User, f"/admin/users/{user_id}.json")
        if user is None and self._find(payloads.User, f"/admin/users/{SYSTEM_USER}.json") is None:
            # To anyone but staff, every admin page is "not found".
            raise web.Unavailable("The key’s user is no longer an admin of the forum.")
        return user

    def is_anonymised(self, username: str) -> bool:
        """Anyone can choose a name like anon123, so the address decides. It is not kept."""
        if not re.fullmatch(r"anon\d+", username):
            return False
        return self._get(str, f"/u/{username}/emails.json", "email").endswith("@anonymized.invalid")

    def send_message(self, *, key: UUID, username: str, title: str, text: str) -> None:
        message = {
            "archetype": payloads.PRIVATE_MESSAGE,
            "target_recipients": username,
            "title": title,
            "raw": text,
            "external_id": f"lantern-{key}",
        }
        answer = self._ask("/posts.json", json.dumps(message).encode())
        if 300 <= answer.status < 500:
            reasons = answer.field("errors")
            if isinstance(reasons, list) and answer.status == 422:
                raise web.NotReached(f"Discourse refused it: {'; '.join(map(str, reasons))}")
            raise web.NotReached(str(answer.unusable()))
        if answer.status != 200 or not answer.field("topic_id"):
            raise answer.unusable()

    def was_sent(self, key: UUID) -> bool:
        """Discourse answers with a redirect to the topic. That is the proof, and it is not followed."""
        answer = self._ask(f"/t/external_id/lantern-{key}.json")
        if answer.status == 301 and _TOPIC_PATH.search(urlsplit(answer.location).path):
            return True
        if _is_not_found(answer):
            return False
        raise answer.unusable()

    def _ask(self, path: str, body: bytes | None = None) -> web.Answer:
        with self._turn():
            return web.request("POST" if body else "GET", self._url + path, self._headers, body)

    def _get(self, shape: type[T], path: str, root: str = "", **query: Any) -> T:
        return _parse(shape, self._ask(f"{path}?{urlencode(query)}" if query else path), root)

    def _find(self, shape: type[T], path: str, root: str = "") -> T | None:
        answer = self._ask(path)
        return None if _is_not_found(answer) else _parse(shape, answer, root)


def _is_not_found(answer: web.Answer) -> bool:
    """Discourse's own word for it. A proxy's 404 during an outage must not pass for a deletion."""
    return answer.status == 404 and answer.field("error_type") == "not_found"


def _parse(shape: Any, answer: web.Answer, root: str) -> Any:
    if answer.status != 200:
        raise answer.unusable()
    try:
        return _adapter(shape).validate_python(answer.field(root) if root else answer.data)
    except ValidationError:
        raise answer.unusable() from None
