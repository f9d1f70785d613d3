"""Staff at their browsers. A moderator notes when a page said that a case was theirs."""

import random
import re
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import requests

from drills.forum import MARKED_WORD, TIMEOUT, session
from drills.waiting import Failed

PASSWORD = "a password for the drills"


class Browser:
    def __init__(self, url: str, name: str) -> None:
        self.url, self.name, self._session = url, name, session()

    def sign_in(self) -> None:
        self.get("/accounts/login/")
        if self.post("/accounts/login/", {"login": self.name, "password": PASSWORD}).status_code != 302:
            raise Failed("A member of staff could not sign in.")

    def get(self, path: str) -> requests.Response:
        return self._session.get(self.url + path, allow_redirects=False, timeout=TIMEOUT)

    def post(self, path: str, form: dict[str, Any] | None = None, **options: Any) -> requests.Response:
        token = {"X-CSRFToken": self._session.cookies["csrftoken"] or ""}
        return self._session.post(
            self.url + path, form, headers=token, allow_redirects=False, timeout=TIMEOUT, **options
        )


@dataclass
class Hold:
    """From seeing that the case is theirs until just before asking to give it up."""

    case: int
    by: str
    since: float
    until: float = float("inf")


@dataclass
class Shift:
    """What the moderators saw."""

    holds: list[Hold] = field(default_factory=list)
    saved: dict[str, str] = field(default_factory=dict)
    """The outcome of each decision that Lantern confirmed, by its note."""
    contested: int = 0
    """Tries to claim a case that a colleague held."""


class Moderator(Browser):
    def __init__(self, url: str, name: str, shift: Shift, reading_seconds: float) -> None:
        super().__init__(url, name)
        self._shift, self._reading_seconds, self._random = shift, reading_seconds, random.Random(name)

    def work(self, done: threading.Event) -> None:
        while not done.wait(self._random.uniform(0.2, 1)):
            with suppress(requests.RequestException):
                if not (case := self._pick()):
                    done.wait(self._reading_seconds)
                    continue
                page = self.get(f"/cases/{case}/").text
                screen = re.search(r'name="screen" value="([^"]+)"', page)
                if screen and 'name="release"' in page:
                    self._shift.holds.append(hold := Hold(case, self.name, time.monotonic()))
                    done.wait(self._random.uniform(0.5, 1.5) * self._reading_seconds)
                    hold.until = time.monotonic()
                    self._decide(case, screen[1])

    def _pick(self) -> int | None:
        taken = [hold.case for hold in self._shift.holds[-5:] if hold.until == float("inf")]
        if taken and self._random.random() < 0.3:
            reply = self.post(f"/cases/{taken[-1]}/claim/")
            self._shift.contested += reply.status_code == 302
        else:
            reply = self.post("/queue/next/")
        found = re.match(r"/cases/(\d+)/", reply.headers.get("Location", ""))
        return int(found[1]) if found else None

    def _decide(self, case: int, screen: str) -> None:
        note = f"{MARKED_WORD} {uuid.uuid4()}"
        outcome = "escalate" if self._random.random() < 0.2 else "responded"
        reply = self.post(f"/cases/{case}/", {"screen": screen, "outcome": outcome, "note": note})
        if reply.headers.get("Location", "").startswith("/queue/"):
            self._shift.saved[note] = outcome
