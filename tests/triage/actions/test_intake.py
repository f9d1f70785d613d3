from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.factories import decide, grant, post, score_all, send
from triage import jobs
from triage.actions import consent, intake
from triage.actions.intake import Receipt
from triage.models import Case, Outcome, Post, Pulse, Revision, Via
from triage.selectors import posts


def ago(**length):
    return timezone.now() - timedelta(**length)


def current_text():
    return posts.shown(Post.objects.all())[0].current.revision.text


def test_nothing_is_stored_without_consent(forum, other_forum):
    grant(other_forum)
    assert send(forum, "SEVERE") == Receipt.NO_CONSENT
    assert not Post.objects.exists()
    assert not forum.members.exists()


def test_sending_a_post_twice_changes_nothing(forum):
    case = post(forum, "LOW", id="1")
    assert send(forum, "LOW", id="1") == Receipt.UNCHANGED
    assert Revision.objects.count() == 1
    assert Case.objects.get().version == case.version


def test_a_changed_text_is_a_new_revision_and_is_scored(forum):
    post(forum, "fine", id="1")
    assert send(forum, "SEVERE", id="1") == Receipt.REVISED
    score_all()
    assert (Revision.objects.count(), Case.objects.get().level) == (2, "severe")


def test_a_late_copy_of_the_first_wording_does_not_undo_an_edit(forum):
    grant(forum)
    send(forum, "edited", id="1", edited_at=ago(minutes=1))
    assert send(forum, "first", id="1") == Receipt.REVISED
    assert send(forum, "first", id="1") == Receipt.UNCHANGED
    assert current_text() == "edited"


def test_a_later_edit_can_bring_earlier_words_back(forum):
    grant(forum)
    send(forum, "first", id="1")
    send(forum, "second", id="1", edited_at=ago(minutes=2))
    assert send(forum, "first", id="1", edited_at=ago(minutes=1)) == Receipt.REVISED
    assert current_text() == "first"


def test_an_id_cannot_move_to_another_member(forum):
    post(forum, "mine", id="1")
    grant(forum, "birch")
    assert send(forum, "theirs", "birch", id="1") == Receipt.WRONG_MEMBER


@pytest.mark.parametrize(
    ("created", "edited", "live"),
    [
        (timedelta(days=6), None, True),
        (timedelta(days=8), None, False),
        (timedelta(days=80), timedelta(days=1), True),
        (timedelta(days=80), timedelta(days=9), False),
        (timedelta(days=-400), None, True),
        (timezone.now() - datetime(1970, 1, 1, tzinfo=UTC), None, True),
    ],
)
def test_a_post_is_history_only_if_plausibly_over_a_week_old(forum, created, edited, live):
    grant(forum)
    now = timezone.now()
    send(forum, "words", created_at=now - created, edited_at=edited and now - edited)
    assert Revision.objects.get().live is live


def test_a_changed_text_is_live_however_old(forum):
    post(forum, "fine", id="1", created_at=ago(days=300))
    assert post(forum, "MODERATE", id="1", created_at=ago(days=300)).level == "moderate"


def test_a_quote_of_a_member_without_consent_is_removed_before_storage(forum):
    grant(forum)
    grant(forum, "7", name="birch")
    send(
        forum,
        '[quote="birch, post:1"]kept [quote="cedar"]secret[/quote][/quote] [quote=elm]hidden[/quote] mine',
    )
    assert Revision.objects.get().text == '[quote="birch, post:1"]kept […][/quote] […] mine'


def test_a_deleted_post_is_scored_kept_until_decided_and_then_erased(forum, moderator):
    grant(forum)
    send(forum, "SEVERE", id="1")
    intake.delete_post(forum=forum, post_id="1")
    score_all()
    case = Case.objects.get()
    assert (case.level, current_text()) == ("severe", "SEVERE")
    decide(case, moderator, Outcome.PASS)
    assert Revision.objects.exists()
    decide(case, moderator, Outcome.RESPONDED)
    assert not Revision.objects.exists()
    assert send(forum, "SEVERE", id="1") == Receipt.DELETED


def test_a_deleted_post_with_no_case_is_erased_once_scored(forum):
    grant(forum)
    send(forum, "fine", id="1")
    intake.delete_post(forum=forum, post_id="1")
    assert Revision.objects.exists()
    score_all()
    assert not Revision.objects.exists()


def test_a_held_member_s_new_posts_are_refused(forum):
    post(forum, "SEVERE")
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert send(forum, "more") == Receipt.NO_CONSENT


def test_a_batch_costs_the_same_queries_whatever_its_size(forum):
    grant(forum)

    def queries(ids):
        batch = [intake.IncomingPost(str(i), "ash", "words", timezone.now()) for i in ids]
        with CaptureQueriesContext(connection) as captured:
            intake.accept_posts(forum=forum, posts=batch)
        return len(captured)

    assert queries(range(1)) == queries(range(1, 200))


def test_a_post_is_kept_when_the_broker_cannot_be_reached(
    forum, monkeypatch, django_capture_on_commit_callbacks
):
    def unreachable():
        raise ConnectionRefusedError

    monkeypatch.setattr(jobs, "_sender", unreachable)
    grant(forum)
    with django_capture_on_commit_callbacks(execute=True):
        assert send(forum, "SEVERE") == Receipt.ACCEPTED
    assert Pulse.objects.filter(job="score").exists()
    score_all()
    assert Case.objects.get().level == "severe"
