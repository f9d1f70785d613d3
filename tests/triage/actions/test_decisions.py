from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.factories import decide, make_user, post, screen, send
from triage.actions import audit, claims, clinic, decisions, intake, reading
from triage.errors import AlreadyClaimed, CaseChanged, Refused
from triage.models import Alert, AuditEntry, Case, Decision, Event, Outcome, Role, State
from triage.selectors import queue


def claim_next(user):
    return claims.claim_next(user=user, filters=queue.Filters())


def test_a_live_claim_keeps_colleagues_out_until_it_expires(forum, moderator, colleague, wait):
    case = post(forum, "LOW")
    claims.claim_case(case=case, user=moderator)
    wait(minutes=9)
    claims.renew_claim(case=case, user=moderator)
    wait(minutes=9)
    with pytest.raises(AlreadyClaimed):
        decide(case, colleague, Outcome.NO_ACTION)
    wait(minutes=2)
    assert claim_next(colleague) == case


def test_a_moderator_holds_one_claim(forum, moderator):
    cases = [post(forum, "SEVERE", "ash"), post(forum, "LOW", "birch")]
    assert [claim_next(moderator), claim_next(moderator)] == cases
    assert list(moderator.claims.all()) == cases[1:]


@pytest.mark.django_db(transaction=True)
def test_moderators_who_press_next_together_get_different_cases(forum):
    users = [make_user(f"m{i}", Role.MODERATOR, forum) for i in range(8)]
    for i in range(5):
        post(forum, "SEVERE", f"member{i}")

    def press(user):
        try:
            return claim_next(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        taken = [case.pk for case in pool.map(press, users) if case]
    assert sorted(taken) == sorted(Case.objects.values_list("pk", flat=True))


def test_next_skips_what_i_passed_until_it_gets_worse(forum, moderator, colleague, outsider):
    case = post(forum, "LOW")
    decide(case, moderator, Outcome.PASS)
    assert claim_next(moderator) is claim_next(outsider) is None
    post(forum, "SEVERE")
    assert claim_next(moderator) == case


@pytest.mark.parametrize("outcome", [Outcome.NO_ACTION, Outcome.RESPONDED, Outcome.WATCH])
@pytest.mark.parametrize("change", ["unscored post", "edit", "deletion"])
def test_a_case_cannot_close_over_something_unseen(forum, moderator, outcome, change):
    case = post(forum, "LOW", id="1")
    seen = screen(case, moderator)
    if change == "deletion":
        intake.delete_post(forum=forum, post_id="1")
    else:
        send(forum, "fine", id="1" if change == "edit" else "2")
    until = timezone.now() + timedelta(days=1)
    with pytest.raises(CaseChanged):
        decisions.decide(case=case, user=moderator, outcome=outcome, screen=seen, watch_until=until)
    shown = reading.read_case(case=case, user=moderator, seen=seen).posts[0]
    assert (
        shown.post.deleted_at
        if change == "deletion"
        else (shown.new and shown.current.revision.text == "fine")
    )
    decide(case, moderator, outcome, watch_until=until)
    assert queue.listing() == []


def test_a_new_post_never_delays_an_escalation(forum, moderator):
    case = post(forum, "SEVERE")
    seen = screen(case, moderator)
    post(forum, "fine")
    decision = decisions.decide(case=case, user=moderator, outcome=Outcome.ESCALATE, screen=seen, note="plan")
    assert (Case.objects.get().state, len(decision.shown_revisions)) == (State.ESCALATED, 1)


@pytest.mark.parametrize(
    ("text", "outcome", "fields"),
    [
        ("SEVERE", Outcome.NO_ACTION, {}),
        ("SEVERE", Outcome.NO_ACTION, {"corrected_level": "none"}),
        ("LOW", Outcome.NO_ACTION, {"corrected_level": "severe"}),
        ("LOW", Outcome.ESCALATE, {}),
    ],
)
def test_some_decisions_take_a_reason(forum, moderator, text, outcome, fields):
    case = post(forum, text)
    with pytest.raises(Refused):
        decide(case, moderator, outcome, **fields)
    assert not Decision.objects.exists()
    assert decide(case, moderator, outcome, note="a song lyric", **fields).note == "a song lyric"


@pytest.mark.parametrize("days", [None, -1, 400])
def test_a_watch_needs_a_date_in_the_coming_year(forum, moderator, days):
    with pytest.raises(Refused, match="date"):
        decide(
            post(forum, "LOW"),
            moderator,
            Outcome.WATCH,
            watch_until=days and timezone.now() + timedelta(days),
        )


@pytest.mark.parametrize(
    ("text", "corrected", "level"), [("LOW", "severe", "severe"), ("SEVERE", "low", "severe")]
)
def test_a_pass_can_raise_the_level_but_not_lower_it(forum, moderator, text, corrected, level):
    decide(post(forum, text), moderator, Outcome.PASS, corrected_level=corrected)
    case = Case.objects.get()
    assert (case.level, case.band, case.claimant, case.passed_by) == (level, 1, None, [moderator.pk])


@pytest.mark.parametrize("outcome", [Outcome.NO_ACTION, Outcome.WATCH, Outcome.ESCALATE])
def test_a_mistaken_decision_is_reopened_with_its_first_deadline(forum, moderator, colleague, outcome):
    case = post(forum, "MODERATE")
    decision = decide(case, moderator, outcome, note="oops", watch_until=timezone.now() + timedelta(days=1))
    again = decisions.reopen(decision=decision, user=colleague)
    assert (again.pk, again.state, again.level, again.deadline) == (
        case.pk,
        State.QUEUED,
        "moderate",
        case.deadline,
    )
    assert not Alert.objects.filter(ended_at=None).exists()
    with pytest.raises(Refused):
        decisions.reopen(decision=decision, user=colleague)


def test_reopening_joins_the_member_s_newer_case(forum, moderator):
    decision = decide(post(forum, "SEVERE", id="1"), moderator, Outcome.RESPONDED)
    post(forum, "LOW", id="2")
    decisions.reopen(decision=decision, user=moderator)
    assert queue.listing() == [{"member": "ash", "level": "severe", "posts": ["1", "2"]}]


def test_a_moderator_cannot_take_back_what_a_clinician_has(forum, moderator, clinician):
    decision = decide(post(forum, "SEVERE"), moderator, Outcome.ESCALATE, note="plan")
    clinic.take_case(case=decision.case, user=clinician)
    with pytest.raises(Refused):
        decisions.reopen(decision=decision, user=moderator)


def test_nothing_is_decided_or_read_if_it_cannot_be_audited(forum, moderator, monkeypatch):
    case = post(forum, "LOW")
    seen = screen(case, moderator)
    claims.claim_case(case=case, user=moderator)

    def full_disk(*args, **kwargs):
        raise OSError

    monkeypatch.setattr(audit, "entry", full_disk)
    with pytest.raises(OSError):  # noqa: PT011
        decisions.decide(case=case, user=moderator, outcome=Outcome.NO_ACTION, screen=seen)
    with pytest.raises(OSError):  # noqa: PT011
        reading.read_case(case=case, user=moderator)
    assert (Decision.objects.count(), Case.objects.get().state) == (0, State.QUEUED)


def test_the_audit_log_holds_the_decision_but_not_its_words(forum, moderator):
    decide(post(forum, "SEVERE"), moderator, Outcome.ESCALATE, note="marker")
    events = set(AuditEntry.objects.filter(actor_id=moderator.pk).values_list("event", flat=True))
    assert events == {Event.CASE_READ, Event.CASE_CLAIMED, Event.CASE_DECIDED, Event.CASE_ESCALATED}
    logged = str(list(AuditEntry.objects.values()))
    assert "marker" not in logged
    assert "'ash'" not in logged


@pytest.mark.parametrize("text", ["OTHER", "FOREIGN", "LOW"])
@pytest.mark.parametrize("outcome", [Outcome.PASS, Outcome.WATCH, Outcome.ESCALATE])
def test_a_level_corrected_upwards_stays_on_an_open_case(forum, moderator, text, outcome):
    fields = {"corrected_level": "moderate", "note": "why", "watch_until": timezone.now() + timedelta(1)}
    decide(post(forum, text), moderator, outcome, **fields)
    assert Case.objects.get().level == "moderate"
