"""Images in posts: their way in, and their optional score."""

import logging
from hashlib import sha256

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from classifiers.contract import ImageScorer
from triage.actions import concerns, derived, intake
from triage.actions.intake import Receipt
from triage.actions.locks import lock_members
from triage.connectors import pictures
from triage.errors import Gone, Refused
from triage.keys import keyed_hash
from triage.models import Case, Concern, Forum, Level, Post, Reading, Revision, Why
from triage.models.images import Image
from triage.selectors.cases import posts_of_case

log = logging.getLogger(__name__)

IMAGES_A_POST = 20


def accept_image(*, forum: Forum, post_id: str, file: bytes) -> Receipt:
    """Decodes nothing that it would not keep, and holds no lock while it decodes."""
    digest = keyed_hash("digest", sha256(file).hexdigest())
    if receipt := _turned_away(_post(forum, post_id), digest):
        return receipt
    picture = pictures.from_upload(file)
    with transaction.atomic():
        lock_members(pk=_post(forum, post_id).member_id)
        post = _post(forum, post_id)
        if receipt := _turned_away(post, digest):
            return receipt
        wording = _current_wording(post)
        post.images.create(digest=digest, live=wording.live, **vars(picture))
        _put_on_screen(post, wording)
    return Receipt.ACCEPTED


def _post(forum: Forum, post_id: str) -> Post:
    if post := Post.objects.select_related("member").filter(forum=forum, external_id=post_id).first():
        return post
    raise Gone("Lantern holds no post with this id, so nothing was stored. Send the post before its images.")


def _turned_away(post: Post, digest: str) -> Receipt | None:
    if not post.member.consents:
        return Receipt.NO_CONSENT
    if not post.revisions.exists():
        return Receipt.DELETED
    known = list(post.images.values_list("digest", flat=True))
    if digest in known:
        return Receipt.UNCHANGED
    if len(known) >= IMAGES_A_POST:
        raise Refused(f"The post already has {IMAGES_A_POST} images, which is the most that Lantern keeps.")
    return None


def _current_wording(post: Post) -> Revision:
    return max(post.revisions.defer("title", "text"), key=lambda revision: revision.order)


def _put_on_screen(post: Post, wording: Revision) -> None:
    # A post with no words goes to a person. If one has already decided on it, they did not see this image.
    concerns_of_post = Concern.objects.filter(revision=wording)
    wordless = wording.reading == Reading.NO_WORDS or (
        wording.reading == Reading.PENDING and wording.surfaced
    )
    case = Case.objects.open().filter(member=post.member).first()
    if wording.live and wordless and not concerns_of_post.filter(settled_by=None).exists():
        concerns.add_concern(post.member, Why.NOT_SCORED, since=timezone.now(), revision=wording)
    elif case and (wording.live or posts_of_case(case).filter(pk=post.pk).exists()):
        intake.show_on_open_cases({post.member_id})


def score_next_image(scorer: ImageScorer) -> bool:
    """Scores the newest image that this model has not tried, and says whether there was one."""
    # Two ranges can use the index, and "not equal" cannot.
    untried = Image.objects.filter(Q(model__lt=scorer.name) | Q(model__gt=scorer.name))
    # Words come first: scoring them replaces the concern of a post that waited, and must not take this one.
    unread = Exists(Revision.objects.filter(post=OuterRef("post"), reading=Reading.PENDING))
    ready = untried.filter(~unread, post__member__held_until=None).order_by("-pk")
    found = ready.values_list("pk", "post__member", "jpeg").first()
    if found is None:
        return False
    pk, member_id, jpeg = found
    try:
        (score,) = scorer.score([bytes(jpeg)])
    except Exception:
        log.exception("Scoring failed for image %s.", pk)
        score = None
    with transaction.atomic():
        lock_members(pk=member_id)
        if image := ready.select_related("post__member").filter(pk=pk).first():
            _keep_score(image, scorer.name, score)
    return True


def _keep_score(image: Image, model: str, score: float | None) -> None:
    """A flagged live image adds a low concern, once. Nothing here can lower a case."""
    was_flagged = image.flagged
    image.model = model
    image.score = max((each for each in (image.score, score) if each is not None), default=None)
    image.save(update_fields=["model", "score"])
    wording = _current_wording(image.post)
    derived.digest_again([wording])
    recent = image.live and image.received_at > timezone.now() - intake.HISTORY_AFTER
    if image.flagged and not was_flagged and recent:
        concerns.add_concern(
            image.post.member, Why.LOW, since=image.received_at, level=Level.LOW, revision=wording
        )
