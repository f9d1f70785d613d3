from datetime import timedelta

from django.utils import timezone

from tests.factories import post
from triage.models import Role, User
from triage.selectors.access import cases_of
from triage.selectors.compiled import among, compiled


@compiled
def names(user, *, since, levels):
    cases = cases_of(user).filter(among("level", levels), opened_at__gte=since)
    return cases.order_by("pk").values_list("member__external_id", flat=True)


def seen_by(user, levels=("low",), **ago):
    return names(user, since=timezone.now() - timedelta(**ago or {"days": 1}), levels=list(levels))


def test_each_call_reads_the_rows_afresh_with_its_own_values(forum, moderator):
    assert seen_by(moderator) == []
    post(forum, "LOW", "ash")
    post(forum, "SEVERE", "birch")
    assert seen_by(moderator) == ["ash"]
    assert seen_by(moderator, ["severe", "low"]) == ["ash", "birch"]
    assert seen_by(moderator, days=-1) == []


def test_a_change_of_forums_or_role_counts_at_once(forum, other_forum, clinician):
    post(forum, "LOW", "ash")
    post(other_forum, "LOW", "birch")
    other_forum.members.update(held_until=timezone.now())
    assert seen_by(clinician) == ["ash"]
    clinician.forums.set([other_forum])
    assert seen_by(clinician) == ["birch"]
    User.objects.update(role=Role.MODERATOR)
    assert seen_by(User.objects.get()) == []
    clinician.forums.clear()
    assert seen_by(clinician) == []
