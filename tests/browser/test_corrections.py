from playwright.sync_api import expect

from tests.factories import decide, post
from triage.models import Decision, Outcome
from triage.models.corrections import Correction

TEXT = "MODERATE 👩‍👩‍👧😭\r\n\r\nI lost my job & the rent is due.\r\nThe rent, again. My sister is ill."
# Where the last of these words lies on screen, whichever marks it is cut by.
BOX = """(words, wanted) => {
  const walker = document.createTreeWalker(words, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const at = walker.currentNode.data.lastIndexOf(wanted);
    if (at >= 0) range.setStart(walker.currentNode, at), range.setEnd(walker.currentNode, at + wanted.length);
  }
  return range.getBoundingClientRect().toJSON();
}"""


def drag_over(page, wanted, within=".post"):
    box = page.locator(f"{within} [data-field=text]").first.evaluate(BOX, wanted)
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=3)
    page.mouse.up()


def fill_in(page, *answers):
    for answer in answers:
        page.keyboard.type(answer)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def test_a_moderator_corrects_stressors_by_pointer_and_keyboard_in_the_middle_of_a_decision(
    live_server, open_page, assert_accessible, forum, moderator
):
    case = post(forum, TEXT, title="Everything at once")
    post(forum, "Thank you all")
    page = open_page(f"{live_server.url}/cases/{case.pk}/", moderator)
    dialog, marks = page.get_by_role("dialog"), page.locator(".post mark.stressor")
    page.keyboard.press("r")
    page.locator("#decision textarea").fill("Half a decision")

    drag_over(page, "rent")
    page.locator("#mark-selection").click()
    expect(dialog.get_by_label("Words from the post")).to_have_value("rent")
    expect(dialog.get_by_label("What they are about")).to_be_focused()
    fill_in(page, "Money")
    expect(marks).to_have_text(["lost my job", "rent"])
    assert Correction.objects.get().stressors[1]["start"] == TEXT.rindex("rent")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()

    page.keyboard.press("s")
    expect(dialog.get_by_label("Words from the post")).to_be_focused()
    fill_in(page, "my sister is ill", "Family")
    expect(marks).to_have_count(3)
    dialog.get_by_role("combobox", name="lost my job").select_option("loss")
    expect(page.locator(".post .label").first).to_have_attribute("data-label", "Bereavement")
    dialog.get_by_role("button", name="Remove").first.click()
    expect(marks).to_have_text(["rent", "My sister is ill"])
    expect(dialog.get_by_role("button", name="Done")).to_be_focused()
    drag_over(page, "again", "#stressors")
    expect(dialog.get_by_label("Words from the post")).to_have_value("again")
    dialog.get_by_role("button", name="Done").click()

    which = page.get_by_label("Which post has that level?")
    expect(which).to_be_hidden()
    page.get_by_label("Correct the level").select_option("severe")
    which.select_option(label="Thank you all")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved: responded")).to_be_visible()
    decision = Decision.objects.get()
    assert (decision.note, decision.corrected_revision) == ("Half a decision", decision.shown_revisions[1])


def test_a_clinician_corrects_a_title(live_server, open_page, forum, moderator, clinician):
    case = decide(post(forum, "SEVERE", title="😭 Evicted"), moderator, Outcome.ESCALATE, note="why").case
    page = open_page(f"{live_server.url}/clinic/{case.pk}/", clinician)
    page.locator(".post .title").click(click_count=3)
    page.keyboard.press("s")
    page.get_by_label("What they are about").select_option("money")
    page.get_by_role("button", name="Mark as a stressor").click()
    expect(page.locator(".post .title mark")).to_have_text("😭 Evicted")
