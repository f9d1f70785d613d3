"""Warns admins when a forum's posts stop looking as they did."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from triage.actions import audit, verdicts
from triage.estimates import drift
from triage.models import Event, Forum, Reading, Revision, User, Why
from triage.models.blind_reviews import DriftWarning, VerdictCount
from triage.selectors.drift import daily_mix


def count_unsupported(revisions: Iterable[Revision]) -> None:
    """A post in a language that the model cannot read has no score to be counted by."""
    VerdictCount.objects.bulk_create(
        verdicts.count(revision.post.forum_id, timezone.now(), Why.NOT_SCORED, unsupported=1)
        for revision in revisions
        if revision.live and revision.reading == Reading.LANGUAGE
    )


def look_for_drift() -> None:
    """A change is reported once, though it goes on showing until it has become the baseline."""
    recent = DriftWarning.objects.filter(at__gte=timezone.now() - timedelta(days=drift.DAYS))
    known = {(each.forum_id, each.measure, each.rose) for each in recent}
    for forum in Forum.objects.all():
        for shift in drift.shifts(*daily_mix(forum)):
            warning = DriftWarning(forum=forum, **shift._asdict())
            if (forum.pk, warning.measure, warning.rose) not in known:
                with transaction.atomic():
                    warning.save()
                    audit.record(Event.DRIFT_FOUND, forum=forum, warning=warning.pk)


@transaction.atomic
def note_warning(*, warning: DriftWarning, user: User) -> None:
    if DriftWarning.objects.filter(pk=warning.pk, noted_at=None).update(noted_at=timezone.now()):
        audit.record(Event.DRIFT_NOTED, actor=user, forum=warning.forum, warning=warning.pk)
