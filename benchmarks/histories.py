"""Times the history worker, the member page and an image's upload, in a database of its own.

python -m benchmarks.histories [--posts 50 5000]

Each member's posts are the demo's, numbered so that no two are alike, and spread over the last six months.
"""

import argparse
import json
from dataclasses import replace
from datetime import timedelta
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import count, cycle

from PIL import Image

from benchmarks.harness import own_database, report
from classifiers.contract import Post, Result
from classifiers.members import load_member_model
from classifiers.posts import load_scorer

FORUM = json.loads(files("triage.demo").joinpath("forum.json").read_text(encoding="utf-8"))
TEXTS = [post["text"] for member in FORUM["members"] for post in member["posts"]]


@cache
def _scored(text: str) -> Result:
    return load_scorer().score([Post("", text)])[0]


class RememberingScorer:
    """Scoring is not what is measured, so each of the demo's posts is scored once."""

    def score(self, posts: list[Post]) -> list[Result]:
        return [replace(_scored(post.text.rpartition(" #")[0]), id=post.id) for post in posts]


def measure(size: int) -> None:
    from django.db import connection
    from django.test import Client
    from django.utils import timezone

    from triage.actions import consent, forums, histories, intake, scoring
    from triage.models import Role, User

    forum, model = forums.add_forum(name=f"Forum of {size}"), load_member_model()
    consent.grant(forum=forum, member_id="ash", policy_version="1")
    member, ids, texts = forum.members.get(), count(), cycle(TEXTS)

    def write(ages: list[float]) -> None:
        sent = [
            intake.IncomingPost(
                str(n), "ash", f"{text} #{n}", timezone.now() - timedelta(age), thread=str(n // 3)
            )
            for age, n, text in zip(ages, ids, texts, strict=False)
        ]
        intake.accept_posts(forum=forum, posts=sent)
        while scoring.score_next_batch(RememberingScorer()):
            pass

    def catch_up() -> None:
        histories.start_sweep(model)
        while histories.update_next(model):
            pass

    def analyse() -> None:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")

    write([180 * place / size for place in range(size)])
    analyse()
    report(f"{size:,} posts: reading them all", catch_up, times=1)
    analyse()
    for _ in range(3):
        write([0])
        report(f"{size:,} posts: the update after one more", catch_up, times=1)

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username=forum.name, role=Role.MODERATOR, all_forums=True))
    for name, path in {"the member page": "", "the last page of all posts": "posts/?page=9999"}.items():
        report(f"{size:,} posts: {name}", lambda path=path: client.get(f"/members/{member.pk}/{path}"))


def measure_image() -> None:
    from triage.connectors import pictures

    Image.effect_noise((1000, 750), 40).resize((4000, 3000)).convert("RGB").save(file := BytesIO(), "JPEG")
    report("Encoding a 12-megapixel photograph", lambda: pictures.from_upload(file.getvalue()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, nargs="+", default=[50, 5000])
    sizes = parser.parse_args().posts
    with own_database():
        for size in sizes:
            measure(size)
        measure_image()
