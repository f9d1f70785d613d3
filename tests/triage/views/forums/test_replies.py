from uuid import uuid4

import pytest

from tests.factories import post, screen
from triage.actions import reply_setup
from triage.models import AuditEntry, Event
from triage.models.replies import Draft, Reply
from triage.text.reply_templates import first_templates


@pytest.fixture
def case(forum, receiver):
    return post(forum, "MODERATE")


@pytest.fixture
def panel(case, moderator, signed_in):
    client, key = signed_in(moderator), uuid4()

    def panel(path="", **data):
        url = f"/cases/{case.pk}/replies/{path}"
        return client.post(url, {"key": key, **data}) if data else client.get(url)

    return panel


def test_a_template_is_filled_in_and_choosing_one_sends_nothing(panel, forum, admin):
    reply_setup.change_kit(forum=forum, actor=admin, crisis_lines="Night line", templates=first_templates())
    text = panel(template=0).context["form"]["text"].value()
    assert all(words in text for words in ("Hello ash,", "Night line", "Harbour"))
    assert not Reply.objects.exists()


def test_without_crisis_lines_the_blank_shows_and_stops_the_send(panel):
    typed = panel(template=1).context["form"].initial
    refused = panel(send=1, **typed)
    assert "Replace {crisis_lines}" in refused.text
    assert refused.context["form"].initial == typed
    assert not Reply.objects.exists()


def test_a_template_replaces_an_untouched_one_and_goes_below_written_words(panel):
    first = panel(template=0).context["form"].initial
    second = panel(template=1, **first).context["form"].initial
    assert "How are you doing today" not in second["text"]
    mixed = panel(template=1, title="Mine", text="My words").context["form"].initial
    assert (mixed["title"], mixed["text"]) == ("Mine", f"My words\n\n{second['text']}")


def test_a_draft_is_its_writers_alone_and_does_not_outlive_its_sending(panel, case, colleague, signed_in):
    words = {"title": "Hello", "text": "<b>Half</b> a thought"}
    panel("draft/", **words)
    assert "&lt;b&gt;Half" in panel().text
    assert "Half" not in signed_in(colleague).get(f"/cases/{case.pk}/replies/").text
    for _ in range(2):
        assert "<b>" not in panel(send=1, **words).text
    panel("draft/", **words)
    assert (Reply.objects.count(), Draft.objects.count()) == (1, 0)


def test_other_words_under_a_used_key_are_kept_and_not_sent(panel):
    panel(send=1, title="Hello", text="First")
    assert panel(send=1, title="Hello", text="Second").context["form"]["text"].value() == "Second"
    assert Reply.objects.get().text == "First"


def test_replies_are_a_reading_only_for_someone_who_has_not_opened_the_case(
    panel, case, moderator, colleague, signed_in
):
    screen(case, moderator)
    panel(send=1, title="Hello", text="How are you?")
    for _ in range(2):
        assert "How are you?" in signed_in(colleague).get(f"/cases/{case.pk}/replies/sent/").text
    readers = AuditEntry.objects.filter(event=Event.CASE_READ).values_list("actor_id", flat=True)
    assert sorted(readers) == [moderator.pk, colleague.pk]


def test_staff_of_another_forum_find_nothing(panel, case, forum, outsider, moderator, signed_in):
    panel(send=1, title="Hello", text="How are you?")
    client, base, again = (
        signed_in(outsider),
        f"/cases/{case.pk}/replies/",
        f"{Reply.objects.get().pk}/again/",
    )
    answers = [client.get(base + path) for path in ("", "sent/")]
    answers += [client.post(base + path) for path in ("", "draft/", again)]
    answers.append(signed_in(moderator).post(f"/cases/{post(forum, 'LOW', 'birch').pk}/replies/{again}"))
    assert {answer.status_code for answer in answers} == {404}
