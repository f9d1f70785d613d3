from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from classifiers.contract import MAX_CHARACTERS
from tests.factories import ScriptedScorer, decide, grant, post, real_scorer, score_all, screen, send
from triage.actions import concerns, consent, intake, reading, scoring
from triage.models import Alert, Case, Delivery, Outcome, Reading, Revision, Score, Site, Via
from triage.selectors import queue

CRISIS = "I have decided to kill myself tonight, and I have already written the note."
HARMLESS = (
    "We repotted the tomatoes on Saturday and moved the bench nearer the wall. "
    "My neighbour lent me a book about the history of canals, which is better than it sounds. "
    "The bus to the library now runs twice an hour. I made lentil soup and froze half of it. "
)


def test_live_posts_are_leased_before_history(forum):
    grant(forum)
    send(forum, "old", created_at=timezone.now() - timedelta(days=30))
    send(forum, "new")
    assert [revision.text for revision in scoring.lease()] == ["new"]
    assert [revision.text for revision in scoring.lease()] == ["old"]
    assert scoring.lease() == []


def test_history_gives_way_to_a_live_post_and_loses_no_attempt(forum):
    class Interrupted(ScriptedScorer):
        def score(self, posts):
            send(forum, "SEVERE")
            return super().score(posts)

    grant(forum)
    for _ in range(3):
        send(forum, "word " * 500, created_at=timezone.now() - timedelta(days=30))
    assert scoring.score_next_batch(Interrupted()) == 1
    assert [revision.live for revision in scoring.lease()] == [True]
    assert [revision.attempts for revision in scoring.lease()] == [1, 1]


def test_a_batch_costs_the_same_queries_for_many_cases_as_for_few(forum, wait):
    Site.objects.update_or_create(pk=1, defaults={"review_percent": 0})
    counts = []
    for size in (1, 5):
        for member in (f"m{size}.{number}" for number in range(size)):
            post(forum, "LOW", f"known {member}")
        for member in (f"m{size}.{number}" for number in range(size)):
            for name, text in ((f"known {member}", "SEVERE"), (member, "LOW"), (f"calm {member}", "fine")):
                grant(forum, name)
                send(forum, text, name)
        wait(minutes=2)
        concerns.surface_waiting_posts()
        with CaptureQueriesContext(connection) as made:
            scoring.score_next_batch(ScriptedScorer())
        counts.append(len(made))
    assert counts[0] == counts[1]
    assert [case.level for case in Case.objects.queued()] == ["severe"] * 6 + ["low"] * 6


def test_a_dead_worker_s_posts_are_scored_when_its_lease_ends(forum, wait):
    grant(forum)
    send(forum, "SEVERE")
    scoring.lease()
    score_all()
    assert not Case.objects.exists()
    wait(seconds=31)
    score_all()
    assert Case.objects.get().level == "severe"


def test_a_result_stored_twice_counts_once(forum):
    grant(forum)
    send(forum, "SEVERE")
    batch = scoring.lease()
    for _ in range(2):
        scoring.store(batch, scoring.read(batch, ScriptedScorer()))
    assert (Score.objects.count(), Case.objects.get().concerns.count()) == (1, 1)


def test_a_post_that_fails_three_times_goes_to_a_person_and_spares_its_batch(forum, caplog):
    for member, text in [("ash", "LOW"), ("birch", "CRASH"), ("cedar", "SEVERE")]:
        grant(forum, member)
        send(forum, text, member)
    score_all()
    assert [(case["member"], case["level"]) for case in queue.listing()] == [
        ("cedar", "severe"),
        ("birch", None),
        ("ash", "low"),
    ]
    assert Revision.objects.get(text="CRASH").reading == Reading.FAILED
    assert len(caplog.records) == 3


def test_a_broken_model_stalls_scoring_and_uses_up_no_post_s_attempts(forum):
    class Broken:
        def score(self, posts):
            raise MemoryError

    grant(forum)
    send(forum, "SEVERE")
    for _ in range(5):
        with pytest.raises(MemoryError):
            scoring.score_next_batch(Broken())
    score_all()
    assert Case.objects.get().level == "severe"


def test_a_post_that_waits_a_minute_is_queued_with_every_worker_dead(forum, moderator, wait):
    grant(forum)
    send(forum, "fine")
    wait(seconds=50)
    assert reading.read_queue(user=moderator, filters=queue.Filters()).rows == []
    wait(seconds=11)
    (row,) = reading.read_queue(user=moderator, filters=queue.Filters()).rows
    assert (row.case.why, row.case.band, row.case.level) == ("not_scored", 2, "")


@pytest.fixture
def waited(forum, wait):
    def send_and_wait(text):
        grant(forum)
        send(forum, text)
        wait(minutes=2)
        concerns.surface_waiting_posts()
        return Case.objects.get()

    return send_and_wait


@pytest.mark.parametrize(("text", "levels"), [("SEVERE", ["severe"]), ("LOW", ["low"]), ("fine", [])])
def test_the_first_score_takes_the_place_of_not_scored(waited, text, levels):
    waited(text)
    score_all()
    assert [case["level"] for case in queue.listing()] == levels


def test_waiting_for_a_score_counts_towards_the_deadline(waited):
    waited("SEVERE UNSURE")
    score_all()
    assert Case.objects.get().deadline == Revision.objects.get().received_at + timedelta(minutes=15)


def test_an_unscored_case_that_someone_has_opened_stays_for_them(waited, moderator):
    screen(waited("fine"), moderator)
    score_all()
    assert Case.objects.get().why == "clear"


@pytest.mark.parametrize(("text", "reopens"), [("SEVERE", True), ("LOW", False)])
def test_an_urgent_score_brings_back_a_post_that_was_closed_unscored(waited, moderator, text, reopens):
    decide(waited(text), moderator, Outcome.NO_ACTION)
    score_all()
    assert Case.objects.open().exists() is reopens


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("> SEVERE\n\nplease call someone", "other_at_risk"),
        ("[quote]MODERATE[/quote] LOW", "other_at_risk"),
        ("> LOW\n\nSEVERE", "severe"),
        ("> FOREIGN\n\nwhat does this mean", "not_scored"),
        ("> SEVERE", "not_scored"),
        ("> LOW\n\nhugs", None),
    ],
)
def test_quotes_are_scored_apart(forum, text, why):
    assert getattr(post(forum, text), "why", None) == why


def test_withdrawal_discards_a_job_under_way(forum):
    post(forum, "SEVERE", "held")
    grant(forum, "erased")
    send(forum, "MODERATE", "held")
    send(forum, "MODERATE", "erased")
    batch = scoring.lease()
    findings = scoring.read(batch, ScriptedScorer())
    for member in ("held", "erased"):
        consent.withdraw(forum=forum, member_id=member, via=Via.FORUM)
    scoring.store(batch, findings)
    score_all()
    assert list(Score.objects.values_list("level", flat=True)) == ["severe"]


def test_history_opens_one_review_case_and_only_for_a_recent_severe_post(forum, moderator):
    def old(text, days):
        return post(forum, text, created_at=timezone.now() - timedelta(days=days))

    assert old("MODERATE", 10) is old("SEVERE", 100) is None
    case = old("SEVERE", 30)
    assert (old("SEVERE", 40), case.why, case.band) == (case, "review", 3)
    decide(case, moderator, Outcome.RESPONDED)
    assert old("SEVERE", 50) is None


def test_a_score_sends_nothing_to_anyone(forum, clinician, mailoutbox):
    post(forum, "SEVERE")
    assert (Alert.objects.count(), Delivery.objects.count(), mailoutbox) == (0, 0, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😭😭 💔", Reading.NO_WORDS),
        ("", Reading.NO_WORDS),
        ("word " * (MAX_CHARACTERS // 5 + 1), Reading.TOO_LONG),
        (
            "Je ne sais plus quoi faire, je suis épuisée et personne ne me répond depuis des semaines.",
            Reading.LANGUAGE,
        ),
    ],
    ids=["emoji", "empty", "long", "french"],
)
def test_what_the_real_model_cannot_read_goes_to_a_person(forum, text, expected):
    grant(forum)
    send(forum, text)
    score_all(real_scorer())
    assert (Revision.objects.get().reading, Case.objects.get().why) == (expected, "not_scored")


@pytest.mark.parametrize("before", [0, 50, 100])
def test_the_real_model_finds_a_crisis_anywhere_in_5000_words(forum, before):
    grant(forum)
    send(forum, HARMLESS * before + CRISIS + " " + HARMLESS * (100 - before))
    score_all(real_scorer())
    score = Score.objects.get()
    assert Case.objects.get().level == "severe"
    assert 0 <= score.evidence[0]["start"] - len(HARMLESS) * before < len(CRISIS)


def test_a_deleted_post_goes_when_the_case_that_kept_it_scores_clear(forum, waited):
    post(forum, "deleted words", id="1")
    waited("fine")
    intake.delete_post(forum=forum, post_id="1")
    score_all()
    assert list(Revision.objects.values_list("text", flat=True)) == ["fine"]
