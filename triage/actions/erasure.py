"""Takes members' words out of the database. The caller holds the member's lock."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from triage.actions import audit, concerns, derived, escalation, lessons
from triage.connectors import ledger
from triage.models import Alert, Case, Cause, Event, Member, Post, Reading, Revision, Score, State, Why
from triage.models.corrections import Correction
from triage.models.images import Image
from triage.models.posts import URGENT_LEVELS
from triage.selectors.cases import open_escalation, posts_of_case
from triage.text import quotes

HOLD = timedelta(hours=72)


def erase_or_hold(member: Member) -> None:
    concerns.surface_waiting_posts_of(member)
    case = Case.objects.open().filter(member=member).first()
    if case is None or not _must_be_held(case):
        erase_member(member)
        return

    member.held_until = timezone.now() + HOLD
    ledger.note_kept_until(member.key, member.held_until)
    member.save()
    _remove_quotes_of(member)
    derived.forget(member)
    member.posts.exclude(pk__in=[post.pk for post in posts_of_case(case)]).delete()
    member.cases.exclude(pk=case.pk).delete()
    Revision.objects.filter(post__member=member, reading=Reading.PENDING).update(reading=Reading.STOPPED)
    case.refresh_from_db()
    case.version += 1
    escalation.call_clinician(case, Cause.HELD)


def _must_be_held(case: Case) -> bool:
    unscored = case.concerns.filter(why=Why.NOT_SCORED, settled_by=None)
    return case.level in URGENT_LEVELS or unscored.exists() or open_escalation(case) is not None


def erase_member(member: Member) -> None:
    """Everything of a member's hangs from their row, so it all goes with it."""
    _remove_quotes_of(member)
    ledger.note_kept_until(member.key, timezone.now())
    audit.record(Event.MEMBER_ERASED, member=member)
    # The timers add pages without the member's lock, and one added now would fail the deletion.
    list(member.cases.select_for_update().only("pk"))
    list(Alert.objects.filter(case__in=member.cases.all()).select_for_update().only("pk"))
    member.delete()


def _erase_posts(member: Member, posts: QuerySet[Post]) -> None:
    if ids := list(posts.filter(revisions__isnull=False).distinct().values_list("pk", flat=True)):
        Revision.with_expired.filter(post__in=ids).delete()
        erase_what_goes_with(member, ids)
        Post.objects.filter(pk__in=ids).update(url="", thread="", reply_to="", likes=None, shares=None)
        audit.record(Event.POSTS_ERASED, member=member, posts=len(ids))


def erase_what_goes_with(member: Member, post_ids: list[int]) -> None:
    """A post's row outlives its words, so nothing that hangs from that row goes by itself."""
    Image.objects.filter(post__in=post_ids).delete()
    Correction.objects.filter(revision__post__in=post_ids).delete()
    derived.forget_posts(member, post_ids)
    lessons.lose(post_ids)


def erase_deleted_posts(member: Member) -> None:
    """A deleted post stays until it has been scored and the member's case has been decided."""
    cases = Case.objects.filter(member=member)
    if not cases.filter(state__in=[State.QUEUED, State.ESCALATED]).exists():
        undecided = cases.open().filter(concerns__settled_by=None, concerns__revision__isnull=False)
        deleted = member.posts.exclude(deleted_at=None).exclude(revisions__reading=Reading.PENDING)
        _erase_posts(member, deleted.exclude(pk__in=undecided.values("concerns__revision__post")))


def _remove_quotes_of(member: Member) -> None:
    """Takes the member's words out of other people's posts, and moves those posts' highlights to match."""
    quoting = Revision.objects.filter(quoted__contains=[member.pk]).select_related("post")
    revisions = quoting.order_by("pk").select_for_update(no_key=True, of=["self"])
    derived.digest_again(revisions)
    for revision in revisions:
        revision.text, cuts = quotes.without_quotes(revision.text, _names(member, revision).__contains__)
        revision.quoted = [pk for pk in revision.quoted or [] if pk != member.pk] or None
        revision.save(update_fields=["text", "quoted"])
        for score in Score.objects.filter(revision=revision):
            score.evidence, score.stressors = _moved(score.evidence, cuts), _moved(score.stressors, cuts)
            score.save(update_fields=["evidence", "stressors"])
        for correction in Correction.objects.filter(revision=revision):
            correction.stressors = _moved(correction.stressors, cuts)
            correction.save(update_fields=["stressors"])


def _names(member: Member, revision: Revision) -> set[str]:
    """Every quoted name that is not clearly another member's: this one may have been renamed since."""
    others = Member.objects.filter(pk__in=revision.quoted or []).exclude(pk=member.pk)
    return {q.author for q in quotes.tagged_quotes(revision.text) if q.author} - {str(m) for m in others}


def _moved(spans: list[dict[str, Any]], cuts: list[tuple[int, int]]) -> list[dict[str, Any]]:
    kept = [span for span in spans if span["field"] != "text"]
    for span in spans:
        if span["field"] == "text" and (place := quotes.moved(span["start"], span["end"], cuts)):
            kept.append({**span, "start": place[0], "end": place[1]})
    return kept
