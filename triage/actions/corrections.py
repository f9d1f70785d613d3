"""Staff put a post's stressors right. The model's score is left as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from classifiers.contract import Span
from triage.actions import audit, derived
from triage.actions.locks import lock_case
from triage.errors import Gone, Refused
from triage.models import Case, Event, Post, Reading, Revision, Score, User
from triage.models.corrections import Correction
from triage.selectors import posts
from triage.selectors.cases import posts_of_case
from triage.selectors.corrections import STANDING_STRESSORS
from triage.selectors.posts import Wording
from triage.text import quotes, selections

MOST_STRESSORS = 200


@transaction.atomic
def read_wording(*, case: Case, user: User, revision_id: int) -> Wording:
    wording = _wording(case, revision_id)
    audit.record(Event.CASE_READ, actor=user, case=case, revisions=[revision_id])
    return wording


def mark_stressor(
    *, case: Case, user: User, revision_id: int, words: str, category: str, place: Span | None = None
) -> None:
    """Replaces any that it overlaps. `place` says where the words were selected in the page, if they were."""
    with _correcting(case, user, revision_id) as (revision, spans):
        new = replace(_find(revision, words, place), category=category)
        spans[:] = [*(span for span in spans if not _overlap(span, new)), new]
        if len(spans) > MOST_STRESSORS:
            raise Refused(f"A post can have {MOST_STRESSORS} stressors at most.")


def change_stressor(
    *, case: Case, user: User, revision_id: int, stressor: Span, category: str | None
) -> None:
    """With no category, removes it."""
    with _correcting(case, user, revision_id) as (_, spans):
        if stressor not in spans:
            raise Refused("That stressor has just changed. Here is the post as it is now.")
        spans.remove(stressor)
        if category:
            spans.append(replace(stressor, category=category))


@contextmanager
def _correcting(case: Case, user: User, revision_id: int) -> Iterator[tuple[Revision, list[Span]]]:
    """Lends out the wording's stressors, and saves what has become of them."""
    with transaction.atomic():
        case = lock_case(case)
        # Another member's withdrawal cuts their quotes from this text under its own lock, not the writer's.
        list(
            Revision.objects.filter(pk=revision_id, post__member=case.member_id)
            .select_for_update(no_key=True, of=["self"])
            .only("pk")
        )
        wording = _wording(case, revision_id)
        if wording.revision.reading == Reading.PENDING:
            raise Refused("The model has not read this post yet. Try again once it has.")
        before = {Span(**span) for span in wording.stressors}
        spans = list(before)
        yield wording.revision, spans

        if (after := set(spans)) != before:
            stressors = [span.as_json() for span in sorted(after, key=_reading_order)]
            Correction.objects.update_or_create(
                revision_id=revision_id, defaults={"stressors": stressors, "at": timezone.now()}
            )
            changes = {"added": _names(after - before), "removed": _names(before - after)}
            audit.record(Event.STRESSORS_CORRECTED, actor=user, case=case, revision=revision_id, **changes)
            derived.digest_again([wording.revision])
            affected = Q(pk=case.pk) | Q(concerns__revision=revision_id)
            for each in case.member.cases.filter(affected).distinct():
                retag(each)


def retag(case: Case) -> None:
    """Sets the categories by which the queue's filters find the case. The caller holds the member's lock."""
    scores = Score.objects.filter(pk__in=case.concerns.values("score"))
    corrections = Correction.objects.filter(revision__post__in=posts_of_case(case))
    lists = [
        *scores.values_list(STANDING_STRESSORS, flat=True),
        *corrections.values_list("stressors", flat=True),
    ]
    case.stressors = sorted({span["category"] for spans in lists for span in spans})
    case.save(update_fields=["stressors"])


def _wording(case: Case, revision_id: int) -> Wording:
    for post in posts.shown(Post.objects.filter(member=case.member_id, revisions=revision_id)):
        for wording in post.wordings:
            if wording.revision.pk == revision_id:
                return wording
    raise Gone("This post has been erased.")


def _find(revision: Revision, words: str, place: Span | None) -> Span:
    place = place and selections.selected(getattr(revision, place.field), place)
    if place and selections.words_at(getattr(revision, place.field), place) == " ".join(words.split()):
        found = [place]
    else:
        found = selections.typed({"title": revision.title, "text": revision.text}, words)
    if not found:
        raise Refused("Those words are not in the post. Type them as they are written, or select them.")
    quoted = [Span("text", *each) for each in quotes.quoted_ranges(revision.text)]
    own = [span for span in found if not any(_overlap(span, quote) for quote in quoted)]
    if not own:
        raise Refused("Those words are in a quote. Mark only what the member wrote.")
    if len(own) > 1:
        raise Refused(f"Those words are in the post {len(own)} times. Add a word or two, or select them.")
    return own[0]


def _overlap(one: Span, other: Span) -> bool:
    return one.field == other.field and one.start < other.end and other.start < one.end


def _reading_order(span: Span) -> tuple[bool, int, int, str]:
    return span.field != "title", span.start, span.end, span.category or ""


def _names(spans: set[Span]) -> list[audit.Name]:
    return [audit.Name(span.category) for span in sorted(spans, key=_reading_order)]
