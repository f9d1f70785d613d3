from datetime import timedelta

from django.utils import timezone

from tests.factories import grant, score_all, send
from triage.models import Member
from triage.selectors import posts


def test_the_short_profile_is_the_15_most_relevant_posts_each_once_and_newest_first(forum):
    grant(forum)
    for day in range(10, 50):
        text = "LOW" if 20 <= day < 34 else "fine"
        send(forum, text, id=str(day), created_at=timezone.now() - timedelta(day))
    for edit in range(70):
        send(forum, f"SEVERE {edit}", id="49")
    send(forum, "calm again", id="49")
    score_all()
    profile = posts.short_profile(Member.objects.get())
    assert [shown.post.external_id for shown in profile] == [*map(str, range(20, 34)), "49"]
    assert profile[-1].current.score.level == "severe"
