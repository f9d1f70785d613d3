import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import decide, grant, post
from triage.actions import claims
from triage.models import Case, Outcome, Site
from triage.selectors import queue

TEXTS = ["LOW panic", "DISTRESS", "SEVERE", "FOREIGN", "LOW", "DISTRESS panic", "MODERATE"]


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(queue, "PAGE", 2)


def listed(page):
    return [int(pk) for pk in re.findall(r'id="row-(\d+)"', page)]


def link(page, label):
    found = re.search(rf'href="([^"]+)">{label}<', page)
    return found and unescape(found[1])


@pytest.mark.parametrize("query", ["", "level=none", "topic=anxiety", "state=closed"])
def test_paging_gives_every_case_once_in_order_and_leads_back(forum, moderator, signed_in, query):
    cases = [post(forum, text, f"m{number}") for number, text in enumerate([*TEXTS, "DISTRESS panic"])]
    expected = list(Case.objects.queued())
    if query == "state=closed":
        expected = [decide(case, moderator, Outcome.RESPONDED).case for case in cases][::-1]
    elif query:
        expected = [c for c in expected if ("anxiety" in c.topics if "topic" in query else c.level == "none")]
    client = signed_in(moderator)
    pages = [client.get(f"/queue/?{query}").text]
    while more := link(pages[-1], "More"):
        pages.append(client.get(more).text)
    assert [pk for page in pages for pk in listed(page)] == [case.pk for case in expected]
    earlier = [listed(client.get(link(page, "Previous")).text) for page in pages[1:]]
    assert earlier == [listed(page) for page in pages[:-1]]


def test_a_page_past_the_last_case_shows_the_top(forum, moderator, signed_in):
    case = post(forum, "LOW")
    assert listed(signed_in(moderator).get(f"/queue/?after={case.pk}").text) == [case.pk]


def test_counting_stops_at_its_limit(forum, moderator, signed_in, monkeypatch):
    monkeypatch.setattr(queue, "COUNT_UP_TO", 3)
    client = signed_in(moderator)
    for number, count in enumerate(["1 case", "2 cases", "3 cases", "Over 3 cases"]):
        post(forum, "LOW", f"m{number}")
        assert f'class="count">{count}<' in client.get("/queue/").text


def test_what_people_wrote_stays_text_in_a_row(forum, moderator, colleague, signed_in):
    forum.name, colleague.first_name = "<i>forum", "<i>colleague"
    forum.save()
    colleague.save()
    grant(forum, "ash", name="<i>member")
    claims.claim_case(case=post(forum, "LOW <i>words", "ash"), user=colleague)
    page = signed_in(moderator).get("/queue/").text
    assert "<i>" not in page
    assert all(f"&lt;i&gt;{what}" in page for what in ("forum", "colleague", "member", "words"))


def test_no_page_asks_more_of_a_fuller_database(forum, moderator, admin, signed_in):
    Site.objects.update_or_create(pk=1, defaults={"review_percent": 0, "review_turn_percent": 0})
    case = post(forum, "SEVERE panic lost my job")
    reader, overseer = signed_in(moderator), signed_in(admin)
    visits = {
        "queue": lambda: reader.get("/queue/"),
        "filtered": lambda: reader.get("/queue/?level=severe&topic=anxiety"),
        "late": lambda: reader.get(f"/queue/?after={case.pk}"),
        "next": lambda: reader.post("/queue/next/"),
        "case": lambda: reader.get(f"/cases/{case.pk}/"),
        "member": lambda: reader.get(f"/members/{case.member_id}/"),
        "audit": lambda: overseer.get("/admin/audit/?event=case_opened"),
        "dashboard": lambda: overseer.get("/admin/dashboard/?period=year"),
    }

    def queries(visit):
        assert visit().status_code in (200, 302)
        with CaptureQueriesContext(connection) as made:
            visit()
        return len(made)

    counts = []
    for size in (3, 14):
        for number in range(size):
            post(forum, TEXTS[number % len(TEXTS)], f"m{size}.{number}")
        counts.append({name: queries(visit) for name, visit in visits.items()})
    assert counts[0] == counts[1]
    assert counts[0]["queue"] <= 17
