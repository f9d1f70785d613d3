import random
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import decide, grant, post, run_timers, score_all, screen
from triage.actions import blind_reviews, claims, consent, decisions, intake
from triage.errors import CaseChanged, Refused
from triage.models import Alert, Case, Cause, Outcome, Site, Via, Why
from triage.models.blind_reviews import BlindReview
from triage.selectors.dashboard import backlog, waits
from triage.selectors.dashboard.scope import PERIODS, Scope
from triage.selectors.judgements import judgements
from triage.selectors.queue import Filters, listing


@pytest.fixture(autouse=True)
def always(db):
    Site.objects.update_or_create(pk=1, defaults={"review_percent": 100, "review_turn_percent": 100})


def next_for(user, **filters):
    return claims.claim_next(user=user, filters=Filters(**filters))


def test_only_live_posts_that_opened_no_case_are_picked_and_none_shows_before_it_is_drawn(forum):
    post(forum, "hello")
    post(forum, "old", created_at=timezone.now() - timedelta(days=30))
    assert listing() == []
    for text in ("DISTRESS", "LOW", "FOREIGN"):
        post(forum, text, member=text)
    assert [each.score.revision.text for each in BlindReview.objects.all()] == ["hello"]


def test_the_shares_of_posts_and_of_turns_are_those_of_the_settings(forum, moderator, monkeypatch):
    monkeypatch.setattr(blind_reviews, "luck", random.Random(1))
    Site.objects.update(review_percent=25, review_turn_percent=20)
    grant(forum)
    posts = [
        intake.IncomingPost(id=str(n), member="ash", text="hi", created_at=timezone.now()) for n in range(200)
    ]
    intake.accept_posts(forum=forum, posts=posts)
    score_all()
    assert 35 < BlindReview.objects.filter(chance=0.25).count() < 65
    drawn = [decide(case, moderator, Outcome.NO_ACTION) for _ in range(50) if (case := next_for(moderator))]
    assert 4 < len(drawn) < 17
    assert {(j.level, j.weight) for j in judgements(Case.objects.all())} == {("none", 4)}


@pytest.mark.parametrize("text", ["SEVERE", "MODERATE", "OTHER", "FOREIGN"])
def test_none_is_drawn_while_an_urgent_case_is_queued_even_with_a_colleague(
    forum, moderator, colleague, text
):
    post(forum, "hello")
    urgent = post(forum, text, member="bo")
    assert next_for(colleague) == urgent
    assert next_for(moderator) is None


def test_a_turn_respects_forums_and_filters(forum, other_forum, moderator, outsider):
    post(forum, "hello")
    low = post(forum, "LOW", member="bo")
    assert next_for(outsider) is None
    assert next_for(moderator, forum=other_forum.pk) is None
    assert next_for(moderator, level="low") == low
    drawn = next_for(moderator, forum=forum.pk)
    drawn.refresh_from_db()
    assert (drawn.why, drawn.claimant) == (Why.SAMPLED, moderator)


def test_some_turns_go_to_plain_distress(forum, moderator, monkeypatch):
    post(forum, "hello")
    post(forum, "LOW", member="bo")
    distress = post(forum, "DISTRESS", member="cy")
    monkeypatch.setattr(blind_reviews.luck, "random", lambda: 0.1)
    assert next_for(moderator) == distress


def test_its_page_differs_from_a_distress_case_s_only_in_ids(forum, other_forum, moderator, signed_in, wait):
    def page(text):
        post(forum, text)
        wait(hours=3)
        html = signed_in(moderator).post("/queue/next/", follow=True).content.decode()
        consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
        wait(seconds=1)
        assert "waiting 3 h" in html
        return re.sub(rf'value="[^"]{{30,}}"|X-CSRFToken[^}}]*|<time.*?</time>|{text}|\d+', "", html)

    assert page("DISTRESS") == page("greetings")


def test_it_pages_nobody_and_is_in_no_wait_figure(forum, moderator, admin, wait):
    post(forum, "hello")
    wait(days=2)
    case = next_for(moderator)
    wait(days=2)
    run_timers()
    scope = Scope.of(admin, PERIODS["week"])
    assert not Alert.objects.filter(forum=forum).exists()
    assert not backlog.now(scope)["oldest"]
    assert not any(backlog.over_time(scope)["Unread posts"])
    screen(case, moderator)
    assert waits.to_first_read(scope) == []


def test_a_real_post_by_the_same_member_keeps_its_own_clock_and_must_be_seen(forum, moderator, wait):
    post(forum, "hello")
    wait(days=1)
    seen = screen(next_for(moderator), moderator)
    case, other = post(forum, "SEVERE"), post(forum, "SEVERE", member="bo")
    assert list(Case.objects.queued()) == [case, other]
    assert other.waiting_since - case.waiting_since < timedelta(minutes=1)
    assert Alert.objects.get().cause == Cause.YOUR_CASE
    with pytest.raises(CaseChanged):
        decisions.decide(case=case, user=moderator, outcome=Outcome.NO_ACTION, screen=seen)


def test_a_passed_one_goes_to_a_colleague_and_its_pass_hides_no_real_post(forum, moderator, colleague):
    post(forum, "hello")
    low = post(forum, "LOW", member="bo")
    case = decide(next_for(moderator), moderator, Outcome.PASS).case
    assert (next_for(moderator), next_for(colleague)) == (low, case)
    assert post(forum, "DISTRESS").passed_by == []


def test_it_waits_for_the_member_s_open_case_and_lapses_after_a_week(forum, moderator, wait):
    post(forum, "hello")
    post(forum, "hello again")
    real = post(forum, "LOW")
    assert next_for(moderator) == real
    decide(real, moderator, Outcome.RESPONDED)
    drawn = next_for(moderator)
    wait(days=7)
    blind_reviews.lapse_old_reviews()
    assert BlindReview.objects.get().score == drawn.concerns.get().score
    decide(drawn, moderator, Outcome.NO_ACTION)
    assert next_for(moderator) is None


def test_one_that_is_found_severe_gets_all_that_a_severe_case_gets(forum, moderator, wait):
    post(forum, "goodbye")
    case = next_for(moderator)
    with pytest.raises(Refused, match="takes a reason"):
        decide(case, moderator, Outcome.NO_ACTION, corrected_level="severe")
    decide(case, moderator, Outcome.PASS, corrected_level="severe")
    assert listing()[0]["level"] == "severe"
    wait(minutes=16)
    run_timers()
    assert Alert.objects.filter(case=case, cause=Cause.SEVERE_OVERDUE).exists()
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert Alert.objects.filter(case=case, cause=Cause.HELD).exists()


def test_it_goes_with_the_member_or_the_post(forum, moderator):
    post(forum, "hello")
    next_for(moderator)
    post(forum, "hello", member="bo", id="regret")
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    intake.delete_post(forum=forum, post_id="regret")
    assert [table.objects.count() for table in (BlindReview, Case, Alert)] == [0, 0, 0]
