"""Posts in the form in which pages show them. Whoever calls these audits the reading."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from classifiers import contract
from triage.models import Member, Post, Revision, Score
from triage.models.images import Image
from triage.selectors.corrections import Stressors, corrected_stressors
from triage.text import highlights, quotes


@dataclass
class Wording:
    revision: Revision
    score: Score | None
    concerning: bool = False
    """It is a reason for the case on screen, and nobody has decided on it."""
    corrected: Stressors | None = None

    @property
    def stressors(self) -> Stressors:
        if self.corrected is not None:
            return self.corrected
        return self.score.stressors if self.score else []

    def _pieces(self, name: str) -> list[highlights.Piece]:
        evidence = self.score.evidence if self.score else ()
        return highlights.pieces(getattr(self.revision, name), name, evidence, self.stressors)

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

    def for_model(self, images: Sequence[Image] = ()) -> contract.MemberPost:
        """The writer's own words: what they quote is blank, and offsets still hold."""
        post = self.revision.post
        return contract.MemberPost(
            text=quotes.split(self.revision.text)[0],
            title=self.revision.title,
            created_at=post.created_at,
            result=_result(self.score, self.stressors) if self.score else None,
            likes=post.likes,
            shares=post.shares,
            is_reply=bool(post.reply_to),
            image_scores=tuple(image.score for image in images if image.score is not None),
        )


def _result(score: Score, stressors: Stressors) -> contract.Result:
    return contract.Result(
        id=str(score.revision_id),
        model=score.model,
        language=score.language or None,
        level=contract.Level(score.level),
        probabilities=score.probabilities,
        urgency=sum(score.probabilities[level] for level in contract.Level if level.urgent),
        about=contract.About(score.about),
        other_at_risk=score.other_at_risk,
        distress=score.distress,
        evidence=tuple(contract.Span(**span) for span in score.evidence),
        stressors=tuple(contract.Span(**span) for span in stressors),
    )


@dataclass
class ShownPost:
    post: Post
    current: Wording
    earlier: list[Wording] = field(default_factory=list)
    new: bool = False
    images: list[Image] = field(default_factory=list)
    linked: Member | None = None
    """The account that wrote it, if that is not the one whose page this is."""

    @property
    def wordings(self) -> list[Wording]:
        return [self.current, *self.earlier]

    @property
    def concerning(self) -> bool:
        return any(wording.concerning for wording in self.wordings)


def readable_posts(*accounts: Member) -> QuerySet[Post]:
    """The accounts' posts that have not been erased, newest first."""
    has_words = Exists(Revision.objects.filter(post=OuterRef("pk")))
    return Post.objects.filter(has_words, member__in=accounts).order_by("-created_at", "-pk")


def shown(posts: QuerySet[Post], concerning: Collection[int | None] = ()) -> list[ShownPost]:
    """Each post with its images, all its wordings and their latest scores, in five queries."""
    found = posts.prefetch_related(
        Prefetch("revisions", Revision.objects.prefetch_related("scores")), "images"
    )
    corrected = corrected_stressors([r.pk for post in found for r in post.revisions.all()])
    result = []
    for post in found:
        revisions = sorted(post.revisions.all(), key=lambda revision: revision.order, reverse=True)
        wordings = [Wording(r, _latest_score(r), r.pk in concerning, corrected.get(r.pk)) for r in revisions]
        if wordings:
            result.append(ShownPost(post, wordings[0], wordings[1:], images=list(post.images.all())))
    return result


def _latest_score(revision: Revision) -> Score | None:
    return max(revision.scores.all(), key=lambda score: score.pk, default=None)


def shown_of(accounts: Sequence[Member], ids: Collection[int]) -> list[ShownPost]:
    """Newest first. A post that is not the first account's says where it is from."""
    found = shown(Post.objects.filter(pk__in=ids).order_by("-created_at", "-pk"))
    linked = {account.pk: account for account in accounts[1:]}
    for each in found:
        each.linked = linked.get(each.post.member_id)
    return found
