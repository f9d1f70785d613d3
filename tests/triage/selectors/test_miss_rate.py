from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import decide, make_user, post, score_all, send
from triage.actions import blind_reviews, claims, consent, decisions, intake, retention, verdicts
from triage.models import Outcome, Role, Score, Site, Via
from triage.models.blind_reviews import VerdictCount
from triage.selectors.miss_rate import report
from triage.selectors.queue import Filters


@pytest.fixture(autouse=True)
def always(db):
    Site.objects.update_or_create(pk=1, defaults={"review_percent": 100, "review_turn_percent": 100})


def figures(forum):
    return report([forum.pk], timezone.now() - timedelta(days=30)).whole


def review(moderator, level=""):
    case = claims.claim_next(user=moderator, filters=Filters())
    return decide(case, moderator, Outcome.RESPONDED, corrected_level=level)


@pytest.fixture
def worked(forum, moderator):
    """Ten urgent posts are caught. One is found among the low, and one in half of the clear."""
    for text, level in [("SEVERE", "")] * 9 + [("OTHER", "severe"), ("MODERATE", "none"), ("LOW", "severe")]:
        decide(post(forum, text), moderator, Outcome.RESPONDED, corrected_level=level)
    for _ in range(40):
        send(forum, "hello")
    score_all()
    for level in ["moderate"] + [""] * 19:
        review(moderator, level)


def test_the_estimates_weigh_the_verdicts_and_outlast_merging_retention_and_erasure(forum, worked, wait):
    before = figures(forum)
    assert before.missed.value == pytest.approx(3 / 13)
    assert before.false_alarms.value == 1
    assert (before.picked, before.reviewed, before.waiting, before.erased) == (40, 20, 20, 0)
    verdicts.merge_counts()
    assert VerdictCount.objects.count() == 5
    Site.objects.update(retention_days=7)
    wait(days=10)
    blind_reviews.lapse_old_reviews()
    retention.apply_retention()
    assert not Score.objects.exists()
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    after = figures(forum)
    assert after.missed == before.missed
    assert after.false_alarms.value == pytest.approx(1 / 30, rel=0.01)
    assert (after.reviewed, after.lapsed, after.waiting, after.erased) == (20, 20, 0, 0)


def test_admins_read_it_in_plain_words_for_their_own_forums(forum, other_forum, worked, admin, signed_in):
    post(forum, "hello", id="regret")
    intake.delete_post(forum=forum, post_id="regret")
    page = signed_in(admin).get("/admin/dashboard/").content.decode()
    for words in ("23%</strong> of urgent posts missed", "20 of 41", "English", "1 picked post was erased"):
        assert words in page
    elsewhere = signed_in(make_user("flo", Role.ADMIN, other_forum)).get("/admin/dashboard/")
    assert b"No live post was scored" in elsewhere.content


def test_reopening_takes_a_verdict_back(forum, moderator):
    post(forum, "goodbye")
    decision = review(moderator, "severe")
    assert (figures(forum).found_in_review, figures(forum).waiting, figures(forum).missed) == (1, 0, None)
    decisions.reopen(decision=decision, user=moderator)
    assert (figures(forum).found_in_review, figures(forum).waiting) == (0, 1)
    review(moderator)
    assert (figures(forum).found_in_review, figures(forum).reviewed) == (0, 1)


def test_a_deleted_post_counts_though_its_decision_erases_it(forum, moderator):
    case = post(forum, "LOW", id="regret")
    intake.delete_post(forum=forum, post_id="regret")
    decide(case, moderator, Outcome.RESPONDED, corrected_level="severe")
    assert not Score.objects.exists()
    assert figures(forum).found_further_down == 1


def test_a_case_is_one_false_alarm_however_many_posts_it_holds(forum, moderator):
    for _ in range(10):
        case = post(forum, "SEVERE lyrics")
    decide(case, moderator, Outcome.RESPONDED, corrected_level="none")
    assert figures(forum).false_alarms.value == 1
