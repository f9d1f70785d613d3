"""A post that waited too long for the model has a concern that only stands in for its score."""

from collections.abc import Sequence

from triage.actions import audit, erasure
from triage.actions.concerns import News
from triage.models import AuditEntry, Case, Concern, Event, Member, Post, State, Why


def replace(read: Sequence[News]) -> list[News]:
    """Takes away the stand-ins of posts that have now been read, and returns the news that a case needs.

    A harmless post comes as Why.CLEAR. The caller holds the members' locks.
    """
    surfaced = [news.revision for news in read if news.revision and news.revision.surfaced]
    stand_ins = {
        each.revision_id: each for each in Concern.objects.filter(revision__in=surfaced).order_by("-pk")
    }
    needed, replaced = [], []
    for news in read:
        stand_in = stand_ins.get(news.revision.pk) if news.revision else None
        if stand_in is None:
            wanted = news.why != Why.CLEAR
        elif stand_in.settled_by_id:
            wanted = news.why in (Why.SEVERE, Why.MODERATE)
        elif wanted := news.why != Why.NOT_SCORED:
            replaced.append(stand_in.pk)
        if wanted:
            needed.append(news)
    if not replaced:
        return needed

    Concern.objects.filter(pk__in=replaced).delete()
    clear = {news.member for news in needed} - {news.member for news in needed if news.why != Why.CLEAR}
    gone = _remove_empty_cases(clear)
    return [news for news in needed if news.member.pk not in gone]


def _remove_empty_cases(members: set[Member]) -> set[int]:
    """Only a case that nobody has read can go without a decision. Returns whose did."""
    empty = list(
        Case.objects.filter(member__in=members, state=State.QUEUED, first_read_at=None, concerns=None)
    )
    AuditEntry.objects.bulk_create(audit.entry(Event.CASE_SCORED_CLEAR, case=case) for case in empty)
    Case.objects.filter(pk__in=[case.pk for case in empty]).delete()
    gone = {case.member_id for case in empty}
    with_deleted_posts = Post.objects.filter(member__in=gone).exclude(deleted_at=None).values("member")
    for member in Member.objects.filter(pk__in=with_deleted_posts):
        erasure.erase_deleted_posts(member)
    return gone
