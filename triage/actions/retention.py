from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from triage.actions import audit, erasure
from triage.actions.locks import lock_members
from triage.models import Alert, Case, Event, Member, Reading, Revision, Score, ShiftNote, Site

SHIFT_NOTES_LAST = timedelta(days=14)


def apply_retention() -> None:
    """Erases posts that arrived, and cases that closed, before the retention period. Skips open cases."""
    now = timezone.now()
    cutoff = now - timedelta(days=Site.get().retention_days)
    with_old_posts = Revision.objects.filter(received_at__lt=cutoff).values_list("post__member", flat=True)
    with_old_cases = Case.objects.filter(closed_at__lt=cutoff).values_list("member", flat=True)
    for member_id in with_old_posts.union(with_old_cases):
        with transaction.atomic():
            for member in lock_members(pk=member_id):
                if not Case.objects.open().filter(member=member).exists():
                    _expire_posts(member, cutoff)
                    member.cases.filter(closed_at__lt=cutoff).delete()
    ShiftNote.objects.filter(at__lt=now - SHIFT_NOTES_LAST).delete()
    Alert.objects.filter(ended_at__lt=cutoff).delete()


def _expire_posts(member: Member, cutoff: datetime) -> None:
    """The posts are still on the forum, so their rows stay, and a later edit is read like any other."""
    revisions = Revision.objects.filter(post__member=member)
    current = revisions.filter(Q(received_at__gte=cutoff) | Q(reading=Reading.PENDING, live=True))
    old = revisions.exclude(post__in=current.values("post"))
    if posts := list(old.values_list("post", flat=True).distinct()):
        Score.objects.filter(revision__in=old).delete()
        old.update(title="", text="", quoted=None, reading=Reading.EXPIRED)
        erasure.erase_what_goes_with(member, posts)
        audit.record(Event.POSTS_ERASED, member=member, posts=len(posts))
