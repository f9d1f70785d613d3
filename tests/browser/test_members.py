from playwright.sync_api import expect

from tests.members import catch_up, picture, write
from triage.actions import images
from triage.models import AuditEntry, Event


def test_a_moderator_takes_in_a_member_and_chooses_to_see_an_image(
    live_server, forum, moderator, open_page, assert_accessible
):
    ash = write(forum, ("It is MODERATE now, all tears.", 9), *[(f"I lost my job {n}.", n) for n in (30, 60)])
    images.accept_image(forum=forum, post_id="0", file=picture())
    page = open_page(f"{live_server.url}/members/{ash.pk}/", moderator)
    expect(page.get_by_text("still going through their posts")).to_be_visible()
    catch_up()
    expect(page.locator("#timeline")).to_contain_text("Sadness")
    page.get_by_text("As a table").click()
    assert_accessible(page)
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 360")

    page.locator(".own-words li", has_text="MODERATE").get_by_role("link").click()
    expect(page.locator(".post:target")).to_contain_text("It is MODERATE now")
    seen, sharp = AuditEntry.objects.filter(event=Event.IMAGE_SEEN), page.get_by_alt_text("member’s image")
    assert (sharp.count(), seen.count()) == (0, 0)
    page.locator(".picture summary").press("Enter")
    expect(sharp).to_be_visible()
    assert_accessible(page)
    page.locator(".picture summary").click()
    expect(sharp).to_be_hidden()
    assert seen.count() == 1
