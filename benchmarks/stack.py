"""The whole of Lantern, started by its launcher, and a forum that talks to it."""

import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import psycopg
import urllib3

from classifiers.contract import Post
from lantern.home import SOURCE, Home
from lantern.locks import ProcessLock

PATIENCE = 1800


class Forum:
    def __init__(self, home: Home, token: str, database: psycopg.Connection) -> None:
        self.home, self.database, self._ids = home, database, itertools.count()
        self._http = urllib3.PoolManager(headers={"Authorization": f"Bearer {token}"})

    def call(self, method: str, path: str, body: object) -> Any:
        reply = self._http.request(method, f"{self.home.local_url}/api/v1/{path}", json=body)
        if reply.status != 200:
            raise SystemExit(f"{path} answered {reply.status}.")
        return json.loads(reply.data)

    def grant(self, member: str) -> None:
        self.call("PUT", f"members/{member}/consent", {"granted": True, "policy_version": "1"})

    def send(self, posts: Sequence[Post], members: Iterator[str], age: timedelta = timedelta()) -> None:
        written = (datetime.now(UTC) - age).isoformat()
        sent = [
            {
                "id": str(next(self._ids)),
                "member": member,
                "title": post.title,
                "text": post.text,
                "created_at": written,
            }
            for post, member in zip(posts, members, strict=False)
        ]
        if {post["outcome"] for post in self.call("POST", "posts", {"posts": sent})["posts"]} != {"accepted"}:
            raise SystemExit("Not every post was accepted.")

    def ask(self, query: str, *values: object) -> Any:
        return next(iter(self.database.execute(query, values).fetchone() or ()), None)

    def scoring_megabytes(self) -> float:
        pid = ProcessLock(self.home.locks / "child-scoring").pid()
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def wait_until(condition: Callable[[], object], pause: float = 0.1) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Lantern was not done after {PATIENCE} s.")
        time.sleep(pause)


@contextmanager
def running(home: Home) -> Iterator[Forum]:
    command, options = (
        [sys.executable, "-m", "lantern"],
        {"env": os.environ | home.environment(), "cwd": SOURCE},
    )
    launcher = subprocess.Popen(
        [*command, "run", "--port", "0"], stdout=subprocess.PIPE, text=True, **options
    )
    try:
        if not any("Lantern is running" in line for line in launcher.stdout or ()):
            raise SystemExit("Lantern did not start.")
        home = Home.at(home.root)
        options["env"] = os.environ | home.environment()
        token = subprocess.check_output([*command, "source_add", "Bench"], text=True, **options).split()[-1]
        wait_until(lambda: _healthy(home))
        with psycopg.connect(home.database_url(), autocommit=True) as database:
            yield Forum(home, token, database)
    finally:
        launcher.terminate()
        launcher.wait()


def _healthy(home: Home) -> bool:
    with suppress(urllib3.exceptions.HTTPError):
        return urllib3.request("GET", f"{home.local_url}/healthz").status == 200
    return False
