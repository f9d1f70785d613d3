import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import decide, post, send
from triage import jobs
from triage.actions import claims, clinic, consent, locks, reading, site
from triage.models import AuditEntry, Care, Case, Event, Outcome, ShiftNote, State, Via


@pytest.fixture
def browser(moderator, signed_in):
    return signed_in(moderator)


def names(reply):
    return re.findall(r'class="name">(.*?)<', reply.text)


def screen_of(reply):
    return re.search(r'name="screen" value="(.*?)"', reply.text)[1]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ["ash", "cedar", "birch"]),
        ("level=low", ["birch"]),
        ("level=not_scored", ["cedar"]),
        ("topic=anxiety", ["ash"]),
        ("stressor=work", ["birch"]),
        ("mine=on", ["cedar"]),
        ("state=closed", []),
        ("after=999999", ["ash", "cedar", "birch"]),
        ("level=nonsense&forum=%00&before=-4", ["ash", "cedar", "birch"]),
    ],
)
def test_the_queue_is_filtered(forum, moderator, browser, query, expected):
    post(forum, "SEVERE panic", "ash")
    post(forum, "LOW I lost my job", "birch")
    claims.claim_case(case=post(forum, "FOREIGN", "cedar"), user=moderator)
    assert names(browser.get(f"/queue/?{query}")) == expected


def test_the_forum_filter_narrows_a_moderator_of_two_forums(forum, other_forum, moderator, browser):
    moderator.forums.add(other_forum)
    post(forum, "LOW", "ash")
    post(other_forum, "LOW", "birch")
    assert names(browser.get(f"/queue/?forum={other_forum.pk}")) == ["birch"]


def test_pages_cost_the_same_queries_for_few_rows_as_for_many(forum, browser):
    case = post(forum, "LOW")

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in ("/queue/", f"/cases/{case.pk}/", f"/members/{case.member_id}/"):
                browser.get(path)
        return len(captured)

    queries()
    few = queries()
    for i in range(5):
        post(forum, "LOW", f"member{i}")
        post(forum, "LOW more")
    queries()
    assert queries() == few


def test_every_page_with_a_member_s_words_is_audited_and_refreshes_count_once(forum, browser):
    case = post(forum, "LOW")
    for path in ("/queue/", "/queue/rows/", f"/cases/{case.pk}/", f"/members/{case.member_id}/"):
        browser.get(path)
    events = AuditEntry.objects.filter(member_id=case.member_id, actor_role="moderator").order_by("pk")
    assert [row.event for row in events] == [Event.EXCERPT_READ, Event.CASE_READ, Event.HISTORY_READ]


def test_words_can_be_hidden_until_a_case_is_opened(forum, browser):
    case = post(forum, "LOW marker")
    browser.post("/preferences/", {"hide_text": "on", "break_after": 5})
    assert "marker" not in browser.get("/queue/").text
    assert not AuditEntry.objects.filter(event=Event.EXCERPT_READ).exists()
    assert "marker" in browser.get(f"/cases/{case.pk}/").text


def test_markup_in_a_post_or_a_name_stays_text(forum, browser):
    case = post(forum, "LOW <script>x</script>", "<img src=x>", title="<b>t</b>")
    for path in ("/queue/", f"/cases/{case.pk}/", f"/members/{case.member_id}/"):
        assert not re.search("<script>x|<img src=x|<b>t", browser.get(path).text)


def test_a_refused_decision_shows_what_is_new_and_keeps_the_note(forum, browser):
    path = f"/cases/{post(forum, 'LOW').pk}/"
    form = {"screen": screen_of(browser.get(path)), "outcome": "responded", "note": "my note"}
    send(forum, "one more thing")
    reply = browser.post(path, form)
    assert reply.status_code == 409
    assert all(words in reply.text for words in ("New to you", "one more thing", "my note"))
    assert browser.post(path, form | {"screen": screen_of(reply)}).status_code == 302
    assert Case.objects.get().state == State.CLOSED


def test_one_case_s_screen_cannot_decide_another(forum, browser):
    first, second = post(forum, "LOW", "ash"), post(forum, "LOW", "birch")
    seen = screen_of(browser.get(f"/cases/{first.pk}/"))
    assert (
        "out of date" in browser.post(f"/cases/{second.pk}/", {"screen": seen, "outcome": "no_action"}).text
    )
    assert Case.objects.open().count() == 2


def test_a_watch_is_set_by_date_and_save_and_next_claims_the_next_case(forum, browser):
    first, second = post(forum, "MODERATE", "ash"), post(forum, "LOW", "birch")
    path, day = f"/cases/{first.pk}/", date.today() + timedelta(3)  # noqa: DTZ011
    form = {"screen": screen_of(browser.get(path)), "outcome": "watch", "watch_until": day, "next": ""}
    assert browser.post(path, form)["Location"] == f"/cases/{second.pk}/"
    assert Case.objects.get(pk=first.pk).watch_until.date() == day


def test_an_idle_page_does_not_keep_a_claim(forum, moderator, browser, wait):
    case = post(forum, "LOW")
    claims.claim_case(case=case, user=moderator)
    path = f"/cases/{case.pk}/pulse/?version={case.version}&state=queued"
    for headers, holder in [({}, moderator), ({}, moderator), ({"Lantern-Idle": "1"}, None)]:
        wait(minutes=4)
        assert browser.post(path, headers=headers).status_code == 204
        wait(minutes=3)
        assert Case.objects.get().claimant == holder
    send(forum, "more")
    assert "has changed" in browser.post(path).text


def test_a_moderator_sees_who_has_a_case_but_no_clinical_note(
    forum, moderator, clinician, browser, signed_in
):
    case = decide(post(forum, "SEVERE"), moderator, Outcome.ESCALATE, note="plan").case
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.ASSESSMENT, text="clinical marker")
    page = browser.get(f"/cases/{case.pk}/").text
    assert "cleo has this case" in page
    assert "clinical marker" not in page
    assert "clinical marker" in signed_in(clinician).get(f"/clinic/{case.pk}/summary/").text


def test_a_break_is_suggested_after_enough_severe_cases_and_passes_do_not_count(forum, moderator, browser):
    browser.post("/preferences/", {"break_after": 2})
    for member, outcome in enumerate([Outcome.RESPONDED, Outcome.PASS, Outcome.RESPONDED]):
        assert "Time for a break" not in browser.get("/queue/").text
        decide(post(forum, "SEVERE", str(member)), moderator, outcome)
    assert "Time for a break" in browser.get("/queue/").text
    browser.post("/queue/break/")
    assert "handled 2 severe cases" in browser.get("/queue/").text
    assert "Time for a break" not in browser.get("/queue/").text


def test_a_shift_note_reaches_the_next_shift_and_goes_with_its_member(forum, browser, colleague, signed_in):
    case = post(forum, "LOW")
    browser.get(f"/cases/{case.pk}/")
    browser.post("/queue/shift/", {"forum": forum.pk, "case": case.pk, "text": "check in tonight"})
    assert "check in tonight" in signed_in(colleague).get("/queue/").text
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert not ShiftNote.objects.exists()


def test_dead_timers_show_on_every_page_and_in_healthz(browser, client, wait):
    for job in jobs.JOBS:
        jobs.worked(job)
    assert client.get("/healthz").status_code == 200
    assert "timers have stopped" not in browser.get("/queue/").text
    wait(seconds=40)
    jobs.worked(jobs.SCORE)
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()) == (503, {"database": True, "scoring": True, "timers": False})
    assert all(
        "timers have stopped" in browser.get(path).text for path in ("/queue/", "/queue/shift/", "/status/")
    )


def test_an_admin_is_told_when_no_channel_is_set_up(admin, signed_in):
    assert "No e-mail or channel" in signed_in(admin).get("/admin/").text
    site.add_channel(actor=admin, label="Team", user=None, url="json://127.0.0.1/")
    assert "No e-mail or channel" not in signed_in(admin).get("/admin/").text


def test_a_case_erased_while_its_page_loads_is_not_found(forum, browser, monkeypatch):
    case = post(forum, "LOW")

    def lock_after_a_withdrawal(case):
        consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
        return locks.lock_case(case)

    monkeypatch.setattr(reading, "lock_case", lock_after_a_withdrawal)
    assert browser.get(f"/cases/{case.pk}/").status_code == 404
