import pytest
from django.core.cache import cache
from playwright.sync_api import expect

from tests.signing_in import NEW_PASSWORD, code_now, identity_provider
from triage.actions import invitations


@pytest.fixture(autouse=True)
def site(live_server, settings, no_second_factor, transactional_db):
    settings.SITE_URL = live_server.url
    yield
    cache.clear()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_first_admin_enrols_adds_a_forum_and_invites_a_colleague(open_page, assert_accessible, settings):
    settings.REQUIRE_TOTP = True
    page = open_page(invitations.invite_first_admin())
    answers = {"Your name": "Ada", "User name": "ada", "E-mail": "ada@staff.example"}
    for label, value in (answers | dict.fromkeys(["Password", "Password again"], NEW_PASSWORD)).items():
        page.get_by_label(label, exact=True).fill(value)
    assert "#" not in page.url
    assert_accessible(page)
    press(page, "Create my account")

    page.get_by_label("The six digits").fill(code_now(page.locator("#key").inner_text()))
    press(page, "Turn it on")
    assert len(page.locator("#codes").inner_text().splitlines()) == 10
    page.get_by_role("link", name="I have saved them").click()

    page.get_by_role("link", name="Forums", exact=True).click()
    page.get_by_label("Name", exact=True).fill("Harbour")
    press(page, "Add the forum")
    press(page, "Issue a token")
    expect(page.locator("#new-token")).to_contain_text("lantern_")
    assert_accessible(page)

    page.get_by_role("link", name="Staff", exact=True).click()
    page.get_by_label("E-mail").fill("mo@staff.example")
    page.get_by_label("Harbour").check()
    assert_accessible(page)
    press(page, "Invite")
    theirs = open_page(page.locator("#link").inner_text())
    expect(theirs.locator("main")).to_contain_text("invited as moderator for Harbour")


def test_single_sign_on_passes_the_content_security_policy(open_page, assert_accessible, moderator, settings):
    with identity_provider(settings) as provider:
        provider.claims = {"sub": "1", "email": moderator.email, "email_verified": True}
        page = open_page(f"{settings.SITE_URL}/queue/")
        assert_accessible(page)
        page.get_by_role("link", name="Continue with Harbour Trust").click()
        expect(page).to_have_url(f"{settings.SITE_URL}/queue/")

    settings.SESSION_IDLE_SECONDS = 0
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
