"""Times the history worker, the member page and an image's upload, in a database of its own.

python -m benchmarks.histories [--posts 50 5000]

A member's posts are the demo's, numbered so that no two are alike, and spread over the last six months.
Times are CPU time, Python's and Postgres's together, so a busy machine matters little. Linux only.
"""

import json
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from importlib.resources import files
from io import BytesIO
from itertools import count, cycle
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.test import Client, override_settings
from django.utils import timezone
from PIL import Image

from benchmarks import harness
from classifiers.contract import Post, Result
from classifiers.members import load_member_model
from classifiers.posts import load_scorer

FORUM = json.loads(files("triage.demo").joinpath("forum.json").read_text(encoding="utf-8"))
TEXTS = [post["text"] for member in FORUM["members"][:8] for post in member["posts"]]


@cache
def _scored(text: str) -> Result:
    return load_scorer().score([Post("", text)])[0]


class RememberingScorer:
    """Scoring is not what is measured, so each of the demo's posts is scored once."""

    def score(self, posts: list[Post]) -> list[Result]:
        return [replace(_scored(post.text.rpartition(" #")[0]), id=post.id) for post in posts]


def _cpu_seconds() -> float:
    server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return time.process_time() + int(server.read_text().split()[0]) / 1e9


def cost(work: Callable[[], object], times: int = 5, before: Callable[[], object] = list) -> str:
    spent = []
    for _ in range(times):
        before()
        started = _cpu_seconds()
        work()
        spent.append(_cpu_seconds() - started)
    return f"{1000 * statistics.median(spent):,.0f} ms"


def measure(size: int) -> None:
    from triage.actions import consent, forums, histories, intake, scoring
    from triage.models import Role, User

    forum, model = forums.add_forum(name=f"Forum of {size}"), load_member_model()
    consent.grant(forum=forum, member_id="ash", policy_version="1")
    member, ids, texts, client = forum.members.get(), count(), cycle(TEXTS), Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username=forum.name, role=Role.MODERATOR, all_forums=True))

    def write(*ages: float) -> None:
        now = timezone.now()
        sent = [
            intake.IncomingPost(str(n), "ash", f"{text} #{n}", now - timedelta(age), thread=str(n // 3))
            for age, n, text in zip(ages, ids, texts, strict=False)
        ]
        intake.accept_posts(forum=forum, posts=sent)
        analyse()
        while scoring.score_next_batch(RememberingScorer()):
            pass

    def analyse() -> None:
        connection.cursor().execute("ANALYZE")

    def catch_up() -> None:
        histories.start_sweep(model)
        while histories.update_next(model):
            pass

    def open_page(path: str) -> None:
        assert "still going through" not in client.get(f"/members/{member.pk}/{path}").text

    write(0)
    catch_up()
    write(*(180 * place / size for place in range(1, size)))
    harness.row(
        f"{size:,}",
        cost(catch_up, times=1, before=analyse),
        cost(catch_up, before=partial(write, 0)),
        cost(partial(open_page, "")),
        cost(partial(open_page, "posts/?page=9999")),
    )


def measure_image() -> None:
    from triage.connectors import pictures

    Image.effect_noise((1000, 750), 40).resize((4000, 3000)).convert("RGB").save(file := BytesIO(), "JPEG")
    print(f"\nTaking in a 12-megapixel photograph: {cost(lambda: pictures.from_upload(file.getvalue()), 3)}")


if __name__ == "__main__":
    parser = harness.options(__doc__)
    parser.add_argument("--posts", type=int, nargs="+", default=[50, 5000])
    sizes = parser.parse_args().posts
    with harness.own_home(), override_settings(REQUIRE_TOTP=False):
        call_command("migrate", verbosity=0)
        harness.table(
            "posts", "reading them all", "the update after one more", "the page", "the oldest posts"
        )
        for size in sizes:
            measure(size)
        measure_image()
        print(harness.machine())
