from playwright.sync_api import expect

from tests.factories import post
from tests.forums.fixtures import send_replies
from tests.stack import wait_for
from triage.actions import reply_setup
from triage.models.replies import Draft
from triage.text.reply_templates import first_templates


def test_a_moderator_writes_sees_a_failure_and_sends_again_without_losing_anything(
    live_server, open_page, assert_accessible, forum, receiver, admin, moderator
):
    reply_setup.change_kit(forum=forum, actor=admin, crisis_lines="Night line", templates=first_templates())
    page = open_page(f"{live_server.url}/cases/{post(forum, 'MODERATE').pk}/", moderator)
    page.get_by_text("Write a private message").click()
    page.get_by_role("button", name="Checking in").click()
    message = page.locator("#reply-text")
    expect(page.locator("#reply-title")).to_have_value("Checking in with you")
    page.locator("#reply-title").press("Enter")
    message.fill("My own words")
    wait_for(Draft.objects.filter(text="My own words").exists, 10)
    page.reload()
    expect(message).to_have_value("My own words")

    page.locator("#decision textarea").fill("Half a decision")
    receiver.fail((422, {"error": "Their inbox is full."}), times=1)
    page.get_by_role("button", name="Send the message").dblclick()
    expect(page.locator("#replies .chip")).to_have_text("Sending")
    send_replies()
    expect(page.get_by_text("Their inbox is full.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Send it again").click()
    expect(page.locator("#replies .chip")).to_have_text("Sending")
    send_replies()
    expect(page.locator("#replies .chip")).to_have_text("Sent")
    expect(page.locator("#decision textarea")).to_have_value("Half a decision")
    assert [each["text"] for each in receiver.messages.values()] == ["My own words"]
