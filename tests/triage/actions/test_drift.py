import pytest
from django.utils import timezone

from tests.factories import grant, make_user, score_all
from triage.actions import drift, intake
from triage.models import AuditEntry, Event, Role
from triage.models.blind_reviews import DriftWarning

BANNER = b"have changed markedly"


@pytest.fixture
def day_of(forum, wait):
    grant(forum)

    def live_through(texts):
        now = timezone.now()
        posts = [
            intake.IncomingPost(id=f"{now} {place}", member="ash", text=text, created_at=now)
            for place, text in enumerate(texts)
        ]
        intake.accept_posts(forum=forum, posts=posts)
        score_all()
        wait(days=1)
        drift.look_for_drift()

    for _ in range(17):
        live_through(["hello"] * 10)
    return live_through


def test_a_new_language_is_put_before_the_forum_s_admins_once(day_of, other_forum, admin, signed_in):
    assert not DriftWarning.objects.exists()
    day_of(["FOREIGN"] * 25 + ["hello"] * 25)
    warning = DriftWarning.objects.get(measure="unsupported")
    ours, theirs = signed_in(admin), signed_in(make_user("flo", Role.ADMIN, other_forum))
    assert BANNER in ours.get("/admin/audit/").content
    assert b"the model cannot read rose from 0% to 23%" in ours.get("/admin/dashboard/").content
    assert BANNER not in theirs.get("/admin/audit/").content
    assert theirs.post(f"/admin/dashboard/drift/{warning.pk}/").status_code == 404

    for each in DriftWarning.objects.all():
        ours.post(f"/admin/dashboard/drift/{each.pk}/")
    assert AuditEntry.objects.filter(event=Event.DRIFT_NOTED, actor_id=admin.pk).exists()
    day_of(["FOREIGN"] * 25 + ["hello"] * 25)
    assert BANNER not in signed_in(admin).get("/admin/audit/").content


def test_a_shift_in_scores_is_found(day_of):
    day_of(["LOW"] * 25 + ["hello"] * 25)
    assert {(each.measure, each.rose) for each in DriftWarning.objects.all()} == {
        ("flagged", True),
        ("queued", True),
    }
