"""Scenes for the tests of members' histories, links and images."""

from datetime import timedelta
from io import BytesIO

from django.utils import timezone
from PIL import Image

from classifiers import contract
from tests.factories import grant, score_all
from triage.actions import histories, intake, links
from triage.models import Member


class CountingModel:
    """A member model whose signal is the share of flagged and of urgent posts. "tears" is sadness."""

    reads = 0

    def __init__(self, name="counting"):
        self.name, self.read, self.given = name, [], []

    def digest(self, posts):
        if any("POISON" in post.text for post in posts):
            raise RuntimeError("cannot digest")
        self.read += [post.text for post in posts]
        return [
            contract.Digest(
                1,
                (float(post.result.level.rank > 0), float(post.result.level.urgent)),
                tuple(float(e == "sadness" and "tears" in post.text) for e in contract.EMOTIONS),
            )
            for post in posts
        ]

    def signal(self, digest, latest=None):
        self.given.append(latest)
        return contract.Signal(*(total / digest.posts for total in digest.sums))


def catch_up(model=None):
    model = model or CountingModel()
    histories.start_sweep(model)
    while histories.update_next(model):
        pass
    return model


def write(forum, *posts, member="ash"):
    """Each post is a text, or a text and its age in days. They are scored, and the member is returned."""
    if not Member.objects.filter(forum=forum, external_id=member).exists():
        grant(forum, member)
    now, first = timezone.now(), forum.posts.count()
    aged = [(post, 0) if isinstance(post, str) else post for post in posts]
    sent = [
        intake.IncomingPost(str(number), member, text, now - timedelta(days=age))
        for number, (text, age) in enumerate(aged, first)
    ]
    intake.accept_posts(forum=forum, posts=sent)
    score_all()
    return Member.objects.get(forum=forum, external_id=member)


def link(admin, first, *others):
    for other in others:
        links.link(member=first, other=other, admin=admin)


def picture(colour="navy", size=(64, 48), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()
