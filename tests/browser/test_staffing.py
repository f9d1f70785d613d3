from playwright.sync_api import expect

from tests.factories import make_user, post
from triage.models import Role


def test_an_admin_replays_the_week_of_their_own_forum_and_sees_no_words(
    live_server, forum, other_forum, open_page, assert_accessible
):
    for number, text in enumerate(["good morning"] * 6 + ["LOW", "MODERATE", "SEVERE marker"]):
        post(forum, text, f"m{number}")
    post(other_forum, "SEVERE")

    page = open_page(f"{live_server}/admin/staffing/", make_user("ada", Role.ADMIN, forum))
    page.get_by_label("Moderators on duty").fill("1")
    page.get_by_role("button", name="Replay").click()

    expect(page.get_by_text("9 posts. 1 moderator takes 2 min to read a post")).to_be_visible()
    expect(page.locator(".chart .bars")).to_have_count(3)
    severe = page.locator("tbody").first
    expect(severe.get_by_role("row", name="Lantern")).to_contain_text("2 min")
    expect(severe.get_by_role("row", name="Oldest first")).to_contain_text("16 min")
    assert "marker" not in page.content()
    assert_accessible(page)
