"""Posts in the form in which pages show them. Whoever calls these audits the reading."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from triage.models import Member, Post, Revision, Score
from triage.text import highlights

SHORT_PROFILE = 15


@dataclass
class Wording:
    revision: Revision
    score: Score | None
    concerning: bool = False
    """It is a reason for the case on screen, and nobody has decided on it."""

    def _pieces(self, name: str) -> list[highlights.Piece]:
        spans = (self.score.evidence, self.score.stressors) if self.score else ((), ())
        return highlights.pieces(getattr(self.revision, name), name, *spans)

    @cached_property
    def title(self) -> list[highlights.Piece]:
        return self._pieces("title")

    @cached_property
    def text(self) -> list[highlights.Piece]:
        return self._pieces("text")

    @property
    def excerpt(self) -> str:
        return highlights.excerpt(
            self.revision.title, self.revision.text, self.score.evidence if self.score else ()
        )


@dataclass
class ShownPost:
    post: Post
    current: Wording
    earlier: list[Wording] = field(default_factory=list)
    new: bool = False

    @property
    def wordings(self) -> list[Wording]:
        return [self.current, *self.earlier]

    @property
    def concerning(self) -> bool:
        return any(wording.concerning for wording in self.wordings)


def readable_posts(member: Member) -> QuerySet[Post]:
    """The member's posts that have not been erased, newest first."""
    has_words = Exists(Revision.objects.filter(post=OuterRef("pk")))
    return Post.objects.filter(has_words, member=member).order_by("-created_at", "-pk")


def shown(posts: QuerySet[Post], concerning: Collection[int | None] = ()) -> list[ShownPost]:
    """Each post with all its wordings and their latest scores, in three queries."""
    result = []
    for post in posts.prefetch_related(Prefetch("revisions", Revision.objects.prefetch_related("scores"))):
        revisions = sorted(post.revisions.all(), key=lambda revision: revision.order, reverse=True)
        wordings = [
            Wording(r, max(r.scores.all(), key=lambda score: score.pk, default=None), r.pk in concerning)
            for r in revisions
        ]
        if wordings:
            result.append(ShownPost(post, wordings[0], wordings[1:]))
    return result


def short_profile(member: Member) -> list[ShownPost]:
    """The posts that relate most to suicide risk, each in its most relevant wording, newest first."""
    best: dict[int, int] = {}
    ranked = Score.objects.filter(member=member).order_by("-relevance").values_list("revision__post", "pk")
    for start in count(step=4 * SHORT_PROFILE):
        page = list(ranked[start : start + 4 * SHORT_PROFILE])
        for post_id, score_id in page:
            best.setdefault(post_id, score_id)
        if len(best) >= SHORT_PROFILE or len(page) < 4 * SHORT_PROFILE:
            break
    scores = Score.objects.filter(pk__in=list(best.values())[:SHORT_PROFILE]).select_related("revision__post")
    newest_first = scores.order_by("-revision__post__created_at")
    return [ShownPost(score.revision.post, Wording(score.revision, score)) for score in newest_first]
