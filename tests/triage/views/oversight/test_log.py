import csv
import io
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import decide, make_user, post
from triage.actions import audit, clinic, forums
from triage.connectors import ledger
from triage.models import AuditEntry, Care, Event, Outcome, Role
from triage.selectors import audit_log, chain
from triage.views.oversight.spreadsheet import as_text

LOG = "/admin/audit/"


def entries(client, **query):
    return [line.entry for line in client.get(LOG, query).context["lines"]]


def exported(client, **filters):
    body = b"".join(client.post(f"{LOG}export/", filters).streaming_content)
    return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline="")))


def test_each_filter_narrows_the_log(forum, other_forum, moderator, admin, signed_in):
    case = post(forum, "LOW")
    decide(case, moderator, Outcome.RESPONDED)
    post(other_forum, "LOW")
    client = signed_in(admin)
    everything = entries(client)
    for name, field, value in [
        ("event", "event", "case_decided"),
        ("person", "actor_id", moderator.pk),
        ("forum", "forum_id", other_forum.pk),
        ("case", "case_id", case.pk),
        ("member", "member_id", case.member_id),
    ]:
        wanted = [entry for entry in everything if getattr(entry, field) == value]
        assert entries(client, **{name: value}) == wanted
        assert 0 < len(wanted) < len(everything)


def test_dates_are_whole_days_on_the_viewers_clock(admin, signed_in, time_machine):
    for day, hour in [(1, 14), (1, 15), (2, 14), (2, 15)]:
        time_machine.move_to(datetime(2027, 1, day, hour, tzinfo=UTC))
        audit.record(Event.CASE_READ)
    client = signed_in(admin)
    client.cookies["zone"] = "Asia/Tokyo"
    found = entries(client, first_day="2027-01-02", last_day="2027-01-02")
    assert [(entry.at.day, entry.at.hour) for entry in found] == [(2, 14), (1, 15)]
    assert entries(client, first_day="0001-01-01", last_day="9999-12-31") == entries(client)


@pytest.mark.parametrize(
    "query",
    [
        {"case": "ash"},
        {"member": "9" * 30},
        {"event": "\0"},
        {"person": "9" * 30},
        {"before": "x"},
        {"first_day": "2027-02-30"},
        {"first_day": "2027-02-02", "last_day": "2027-02-01"},
    ],
)
def test_a_bad_filter_shows_an_error_and_neither_lists_nor_exports(admin, signed_in, query):
    client = signed_in(admin)
    for response in (client.get(LOG, query), client.post(f"{LOG}export/", query)):
        assert response.status_code == 400
        assert "not valid" in response.text
        assert "<table" not in response.text
    assert not AuditEntry.objects.filter(event=Event.EXPORTED).exists()


def test_an_admin_of_one_forum_sees_nothing_of_another(forum, other_forum, outsider, signed_in):
    post(forum, "LOW")
    theirs = decide(post(other_forum, "LOW"), outsider, Outcome.RESPONDED)
    client = signed_in(make_user("local", Role.ADMIN, forum))
    assert {entry.forum_id for entry in entries(client)} == {forum.pk}
    assert entries(client, case=theirs.case_id) == []
    assert {row["Forum"] for row in exported(client)} == {"Harbour"}
    assert client.get(LOG, {"forum": other_forum.pk}).status_code == 400
    assert not any(name in client.get(LOG).text for name in ("Elsewhere", "otto"))


def test_details_are_plain_words_and_say_nothing_of_care(forum, moderator, clinician, admin, signed_in):
    case = post(forum, "MODERATE")
    decision = decide(case, moderator, Outcome.ESCALATE, note="Please look", corrected_level="severe")
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.EMERGENCY)
    client = signed_in(admin)
    page = client.get(LOG).text
    assert "Outcome: Escalated · Shown as: Moderate · Corrected to: Severe" in page
    assert f'href="/admin/audit/decisions/{decision.pk}/"' in page
    assert "emergency" not in f"{page}{exported(client)}".lower()


def test_a_page_takes_the_same_queries_at_any_length_or_depth(forum, admin, signed_in):
    client = signed_in(admin)

    def queries(**query):
        with CaptureQueriesContext(connection) as captured:
            client.get(LOG, query)
        return [query["sql"] for query in captured if "triage_auditentry" in query["sql"]], len(captured)

    queries()
    _, few = queries()
    rows = AuditEntry.objects.bulk_create(
        audit.entry(Event.CASE_READ, actor=admin, forum=forum) for _ in range(120)
    )
    assert queries()[1] == few
    statements, deep = queries(before=rows[60].pk)
    assert deep == few + 1
    assert not any("OFFSET" in sql or "COUNT" in sql for sql in statements)


def test_the_export_has_every_filtered_row_and_is_itself_logged(forum, admin, signed_in, monkeypatch):
    monkeypatch.setattr(audit_log, "EXPORT_BATCH", 4)
    rows = AuditEntry.objects.bulk_create(audit.entry(Event.CASE_READ, forum=forum) for _ in range(9))
    found = exported(signed_in(admin), event="case_read", first_day="2020-01-01")
    assert [int(row["Row"]) for row in found] == [row.pk for row in reversed(rows)]
    entry = AuditEntry.objects.get(event=Event.EXPORTED, actor_id=admin.pk)
    assert entry.details == {"what": "audit_log", "only_event": "case_read", "first_day": "2020-01-01"}
    assert chain.verify().problem is None


def test_names_stay_text_in_the_page_and_the_spreadsheet(admin, signed_in):
    staff = make_user("x", Role.ADMIN, first_name='=HYPERLINK("a")', last_name="<b>Zoë</b>")
    forums.add_forum(name="@SUM(1);+2", actor=staff)
    client = signed_in(admin)
    [row] = exported(client, event="forum_added")
    assert (row["Person"], row["Forum"]) == ('\'=HYPERLINK("a") <b>Zoë</b>', "'@SUM(1);'+2")
    assert "<b>" not in client.get(LOG).text


@pytest.mark.parametrize("cell", ["=1", "+1", "-1", "@a", "\t=1", "\r=1", " =1", "＝1"])
def test_a_cell_that_could_be_a_formula_is_marked_as_text(cell):
    assert as_text(cell).startswith("'")


def test_ordinary_names_are_exported_as_they_are():
    assert as_text("Anne-Marie O'Neil, a@b.example") == "Anne-Marie O'Neil, a@b.example"


def test_the_downloaded_head_is_one_that_verification_takes(forum, admin, signed_in):
    client = signed_in(admin)
    audit.seal()
    assert str(chain.head()) in client.get(LOG).text
    assert chain.Head.parse(client.post(f"{LOG}head/").text) == chain.head()
    assert AuditEntry.objects.get(event=Event.EXPORTED).details["what"] == "chain_head"


def test_the_page_warns_when_the_log_has_lost_its_end(admin, signed_in):
    client = signed_in(admin)
    assert "does not reach as far" not in client.get(LOG).text
    ledger.keep_audit_head(f"99:{'0' * 40}")
    assert "does not reach as far" in client.get(LOG).text
