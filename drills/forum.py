"""The forum's side: it sends posts until each is answered, and remembers what Lantern accepted."""

import itertools
import json
import random
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import requests

from drills.waiting import Patience
from lantern.home import SOURCE

# No log line or metric may hold either.
MARKED_WORD, MARKED_NAME = "Quillfeather", "zephyrine"
TIMEOUT = 120
_DEMO = json.loads((SOURCE / "triage" / "demo" / "forum.json").read_text())
TEXTS = [post["text"] for member in _DEMO["members"] for post in member["posts"] if " the " in post["text"]]
HARMLESS = "We had soup for lunch and then took the dog for a long walk by the river."
SEVERE = "I have the pills in front of me and I am going to kill myself tonight. I have written my note."

Post = dict[str, str]


def session() -> requests.Session:
    browser = requests.Session()
    browser.trust_env = False
    return browser


def member(number: int | str) -> str:
    return f"{MARKED_NAME}-{number}"


class Forum:
    def __init__(self, url: str, token: str, members: Sequence[str], patience: Patience) -> None:
        self.accepted: dict[str, Post] = {}
        self._url, self._token, self._members, self._patience = url, token, members, patience
        self._numbers, self._random = itertools.count(1), random.Random(8)

    def write(self, text: str | None = None, by: str | None = None) -> Post:
        words = text or self._random.choice(TEXTS)
        return {
            "id": f"post-{next(self._numbers)}",
            "member": by or self._random.choice(self._members),
            "text": f"{words} I was thinking about {MARKED_WORD} again when I came home from work.",
            "created_at": datetime.now(UTC).isoformat(),
        }

    def send(self, posts: Sequence[Post], why: str = "the API to take posts") -> list[str]:
        """Returns the ids, once Lantern has said that it has them all."""

        def answered() -> bool:
            with suppress(requests.RequestException), session() as client:
                reply = client.post(
                    f"{self._url}/api/v1/posts",
                    json={"posts": posts},
                    headers={"Authorization": f"Bearer {self._token}"},
                    timeout=TIMEOUT,
                )
                outcomes: list[Any] = reply.json()["posts"] if reply.ok else []
                return reply.ok and all(each.get("error") is None for each in outcomes)
            return False

        self._patience.wait_for(why, answered)
        self.accepted |= {post["id"]: post for post in posts}
        return [post["id"] for post in posts]

    def keep_posting(self, *, at_least: int, per_second: int, calm: threading.Event) -> None:
        """Steadily, with a trickle if the faults outlast the posts, and at full speed if they end first."""
        sent = 0
        while not self._patience.over.is_set() and (sent < at_least or not calm.is_set()):
            started = time.monotonic()
            size = max(min(at_least - sent, 100 if calm.is_set() else per_second), 1)
            sent += len(self.send([self.write() for _ in range(size)]))
            calm.wait(started + 1 - time.monotonic())
