import pytest
from django.utils import timezone

from tests.factories import decide, grant, make_user, post, score_all, screen, send
from triage.actions import audit, clinic, concerns, consent, intake, reviews
from triage.errors import Refused
from triage.models import AuditEntry, Care, Case, Event, Outcome, Role, State, Via
from triage.models.reviews import Finding, Purpose, Review, TextReading

LIST = "/admin/audit/decisions/"
READ = {"step": "read", "purpose": "incident", "reason": "quince"}
DISPUTE = {"step": "review", "finding": "disputed", "comment": "medlar"}
PRIVATE = ("damson", "rowan", "bullace")


def url(decision):
    return f"{LIST}{decision.pk}/"


@pytest.fixture
def client(admin, signed_in):
    return signed_in(admin)


@pytest.fixture
def decision(forum, moderator):
    case = post(forum, "SEVERE I lost my job damson", "rowan", id="first")
    return decide(case, moderator, Outcome.NO_ACTION, note="bullace")


@pytest.fixture
def escalated(forum, moderator):
    return decide(post(forum, "SEVERE damson", "rowan"), moderator, Outcome.ESCALATE, note="bullace")


def test_without_a_reason_the_page_has_the_facts_and_no_free_text(client, decision):
    client.post(url(decision), READ)
    client.post(url(decision), DISPUTE)
    page = client.get(url(decision), READ).text
    for fact in ("revision 1", "scripted", "Text, characters 1 to 6", "Work: text, characters 10 to 20"):
        assert fact in page
    everything = page + client.get(LIST).text + client.get("/admin/audit/").text
    assert not any(word in everything for word in (*PRIVATE, "quince", "medlar"))


def test_a_reason_shows_the_words_and_is_logged_without_its_text(client, decision, admin):
    page = client.post(url(decision), READ).text
    assert all(word in page for word in PRIVATE)
    assert '<mark class="evidence">SEVERE</mark>' in page
    entry = AuditEntry.objects.get(event=Event.DECISION_TEXT_READ)
    assert (entry.actor_id, entry.member_id) == (admin.pk, decision.case.member_id)
    assert entry.details == {
        "decision": decision.pk,
        "reading": TextReading.objects.get(reason="quince").pk,
        "purpose": "incident",
        "revisions": decision.shown_revisions,
    }


@pytest.mark.parametrize("fault", [{"reason": " "}, {"purpose": ""}, {"purpose": "curiosity"}])
def test_half_a_reason_shows_nothing(client, decision, fault):
    response = client.post(url(decision), READ | fault)
    assert response.status_code == 400
    assert not any(word in response.text for word in PRIVATE)


def test_a_reading_that_cannot_be_logged_does_not_happen(decision, admin, monkeypatch):
    monkeypatch.setattr(audit, "entry", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        reviews.read_words(decision=decision, user=admin, purpose=Purpose.QUALITY, reason="quince")
    assert not TextReading.objects.exists()


def test_later_edits_and_posts_are_not_shown(client, forum, decision):
    post(forum, "LOW greengage", "rowan", id="first", edited_at=timezone.now())
    post(forum, "LOW greengage", "rowan")
    page = client.post(url(decision), READ).text
    assert "damson" in page
    assert "greengage" not in page


def test_a_score_that_came_after_the_decision_is_not_shown(forum, moderator, admin, signed_in, wait):
    grant(forum)
    send(forum, "SEVERE")
    wait(minutes=2)
    concerns.surface_waiting_posts()
    decision = decide(Case.objects.get(), moderator, Outcome.RESPONDED)
    score_all()
    page = signed_in(admin).post(url(decision), READ).text
    assert "has not read this yet" in page
    assert "scripted" not in page


def test_clinical_entries_are_never_shown(client, escalated, clinician):
    case = escalated.case
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.CONTACTED, text="sloe")
    seen = screen(case, clinician)
    clinic.conclude(case=case, user=clinician, outcome=Outcome.CLOSED, screen=seen, note="sloe")
    assert ["sloe" in client.post(url(each), READ).text for each in case.decisions.all()] == [False, False]


def test_nothing_of_a_member_who_withdrew_is_shown_while_the_case_is_held(client, forum, escalated, admin):
    consent.withdraw(forum=forum, member_id="rowan", via=Via.FORUM)
    page = client.post(url(escalated), READ).text
    assert "has withdrawn consent" in page
    assert not any(word in page for word in (*PRIVATE, "characters"))
    assert client.get(LIST).context["page"].rows == []
    with pytest.raises(Refused, match="withdrawn"):
        reviews.read_words(decision=escalated, user=admin, purpose=Purpose.QUALITY, reason="quince")


def test_erasure_takes_reasons_and_comments_and_leaves_the_logs_record(client, forum, decision):
    client.post(url(decision), READ)
    client.post(url(decision), DISPUTE)
    consent.withdraw(forum=forum, member_id="rowan", via=Via.FORUM)
    assert not TextReading.objects.exists()
    assert not Review.objects.exists()
    page = client.get(url(decision)).text
    assert "has been erased" in page
    assert "Outcome: No action · Shown as: Severe" in page


def test_an_erased_post_is_said_to_be_erased(client, forum, decision):
    intake.delete_post(forum=forum, post_id="first")
    page = client.post(url(decision), READ).text
    assert "1 revision that was on screen has since been erased" in page
    assert "damson" not in page


def test_another_forums_decision_is_not_found_even_once_erased(forum, other_forum, decision, signed_in):
    client = signed_in(make_user("there", Role.ADMIN, other_forum))
    assert client.get(LIST).context["page"].rows == []
    for data in (READ, DISPUTE, {"step": "reopen"}):
        assert client.post(url(decision), data).status_code == 404
    consent.withdraw(forum=forum, member_id="rowan", via=Via.FORUM)
    assert client.get(url(decision)).status_code == 404


def test_only_a_decision_that_stands_disputed_is_reopened(client, decision, admin):
    def state_after(*steps):
        for data in (*steps, {"step": "reopen"}):
            client.post(url(decision), data)
        return Case.objects.get().state

    assert state_after() == State.CLOSED
    assert state_after(DISPUTE | {"comment": ""}) == State.CLOSED
    assert state_after(DISPUTE, {"step": "review", "finding": "agreed"}) == State.CLOSED
    assert state_after(DISPUTE) == State.QUEUED
    logged = AuditEntry.objects.filter(actor_id=admin.pk, case_id=decision.case_id).order_by("pk")
    assert [row.details.get("finding", row.event) for row in logged] == [
        "disputed",
        "agreed",
        "disputed",
        "case_reopened",
    ]


def test_a_pass_is_neither_listed_nor_reviewed(client, forum, moderator):
    passed = decide(post(forum, "LOW"), moderator, Outcome.PASS)
    assert client.get(LIST).context["page"].rows == []
    assert client.post(url(passed), DISPUTE).status_code == 400
    assert not Review.objects.exists()


def test_the_list_filters_by_outcome_level_person_and_review(client, forum, decision, colleague, admin):
    unscored = decide(post(forum, "FOREIGN"), colleague, Outcome.RESPONDED)
    for finding in (Finding.DISPUTED, Finding.AGREED):
        reviews.review(decision=decision, user=admin, finding=finding, comment="medlar")
    for query, wanted in [
        ({}, [unscored, decision]),
        ({"outcome": "no_action"}, [decision]),
        ({"level": "severe"}, [decision]),
        ({"level": "not_scored"}, [unscored]),
        ({"person": colleague.pk}, [unscored]),
        ({"review": "unreviewed"}, [unscored]),
        ({"review": "reviewed"}, [decision]),
        ({"review": "agreed"}, [decision]),
        ({"review": "disputed"}, []),
    ]:
        assert client.get(LIST, query).context["page"].rows == wanted, query
