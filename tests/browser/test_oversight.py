from playwright.sync_api import expect

from tests.factories import decide, post
from triage.actions import audit
from triage.middleware.headers import POLICY
from triage.models import Case, Outcome, State

PHONE = {"width": 390, "height": 800}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_charts_draw_under_the_strict_policy_and_follow_the_dark(
    live_server, forum, moderator, admin, open_page, assert_accessible
):
    decide(post(forum, "SEVERE panic, lost my job"), moderator, Outcome.ESCALATE, note="Please look")
    page = open_page(f"{live_server.url}/admin/dashboard/", admin, viewport=PHONE)
    assert page.request.get(page.url).headers["content-security-policy"] == POLICY
    expect(page.locator(".chart .cartesianlayer")).to_have_count(6)
    # Without plotly's own rules, a chart's layers would lie one below another.
    expect(page.locator(".main-svg").first).to_have_css("position", "absolute")

    legend = page.locator(".legendtext").first
    light = legend.evaluate("text => getComputedStyle(text).fill")
    page.emulate_media(color_scheme="dark")
    expect(legend).not_to_have_css("fill", light)

    page.get_by_text("As a table").nth(2).click()
    expect(page.get_by_role("region", name="Stressors over time")).to_contain_text("Work")
    assert fits(page)
    assert_accessible(page)


def test_an_admin_follows_the_log_to_a_decision_and_reopens_it(
    live_server, forum, moderator, admin, open_page, assert_accessible
):
    decide(post(forum, "MODERATE damson"), moderator, Outcome.NO_ACTION)
    audit.seal()
    page = open_page(f"{live_server.url}/admin/audit/", admin, viewport=PHONE)
    page.get_by_label("Event", exact=True).select_option("case_decided")
    page.get_by_role("button", name="Show").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export these as CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 2
    assert fits(page)
    assert_accessible(page)

    page.get_by_role("link", name="Case decided").click()
    expect(page.get_by_text("Read the words")).to_be_visible()
    assert "damson" not in page.content()
    page.get_by_label("Purpose").select_option("quality")
    page.get_by_label("Why you need to read them").fill("Monthly sample")
    page.get_by_role("button", name="Show the words").click()
    expect(page.locator("mark.evidence")).to_have_text("MODERATE")
    assert fits(page)
    assert_accessible(page)

    page.get_by_label("I dispute it").check()
    page.get_by_label("Comment").fill("This needed a reply")
    page.get_by_role("button", name="Save the review").click()
    page.get_by_role("button", name="Reopen the case").click()
    expect(page.get_by_text("back in the moderators' queue")).to_be_visible()
    assert Case.objects.get().state == State.QUEUED
