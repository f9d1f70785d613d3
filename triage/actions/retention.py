from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from triage.actions.erasure import erase_posts
from triage.actions.locks import lock_members
from triage.models import Alert, Case, Post, Reading, Revision, ShiftNote, Site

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
                if Case.objects.open().filter(member=member).exists():
                    continue
                old = member.posts.annotate(last=Max("revisions__received_at")).filter(last__lt=cutoff)
                unread = Revision.objects.filter(post__member=member, reading=Reading.PENDING, live=True)
                erase_posts(
                    member, Post.objects.filter(pk__in=old.values("pk")).exclude(revisions__in=unread)
                )
                member.cases.filter(closed_at__lt=cutoff).delete()
    ShiftNote.objects.filter(at__lt=now - SHIFT_NOTES_LAST).delete()
    Alert.objects.filter(ended_at__lt=cutoff).delete()
