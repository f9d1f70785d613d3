import html
import re

import pytest

from tests.factories import make_user
from tests.members import catch_up, link, write
from triage.actions import consent, intake
from triage.models import AuditEntry, Case, Event, Role, Via


@pytest.fixture
def client(moderator, signed_in):
    return signed_in(moderator)


def pages(member):
    case = Case.objects.get(member=member)
    return [f"/members/{member.pk}/{page}" for page in ("", "past/", "posts/")] + [f"/cases/{case.pk}/"]


def test_a_reader_of_both_forums_sees_the_linked_posts_and_each_account_s_reading_is_audited(
    admin, forum, other_forum, signed_in
):
    ash, ash_x = write(forum, "LOW here"), write(other_forum, ("MODERATE tweet", 9), member="ash_x")
    link(admin, ash, ash_x)
    client = signed_in(make_user("both", Role.MODERATOR, forum, other_forum))
    for path in [path for path in pages(ash) if "past" not in path]:
        logged = AuditEntry.objects.filter(member_id=ash_x.pk, event=Event.HISTORY_READ)
        before, page = logged.count(), client.get(path).text
        assert ("tweet" in page, 'chip">Elsewhere' in page, logged.count() - before) == (True, True, 1), path


def test_a_link_changes_nothing_for_a_reader_of_one_forum(admin, forum, other_forum, client, wait):
    def everything():
        catch_up()
        texts = [client.get(path).text for path in pages(ash)]
        return [
            re.sub(r'(CSRFToken": |csrfmiddlewaretoken" value=|"screen" value=)"[^"]+"', "", t) for t in texts
        ]

    ash = write(forum, "LOW here", ("fine", 9), ("good", 10))
    tweets = [(f"MODERATE I lost my job, tears {age}", age) for age in range(8, 40)]
    ash_x = write(other_forum, *tweets, member="ash_x")
    before = everything()
    link(admin, ash, ash_x)
    assert everything() == before
    assert client.get(f"/members/{ash_x.pk}/").status_code == 404
    found = client.get(f"/members/{ash.pk}/posts/find/?post={ash_x.posts.first().pk}")
    assert "#" not in found.url
    assert not AuditEntry.objects.filter(member_id=ash_x.pk, actor_role="moderator").exists()


def test_a_sentence_and_a_period_lead_to_their_post_on_its_page(forum, client):
    ash = write(forum, *[(f"fine {age}", age) for age in range(10, 70)], ("It is MODERATE now.", 90))
    catch_up()
    reply = client.get(f"/members/{ash.pk}/")
    target = f"/members/{ash.pk}/posts/?page=2#post-{ash.posts.get(external_id='60').pk}"
    sentence = html.unescape(re.search(r'href="([^"]*find/\?post=[^"]*)"', reply.text)[1])
    period = reply.context["chart"].periods[0]["url"]
    assert client.get(sentence).url == client.get(period).url == target
    assert f'id="{target.split("#")[1]}"' in client.get(target).text
    intake.delete_post(forum=forum, post_id="60")
    for lost in (sentence, f"{sentence}x", f"{sentence}{'9' * 30}", f"{period}x"):
        assert "no longer here" in client.get(lost, follow=True).text


def test_the_page_gives_the_signal_in_words_and_the_timeline_as_a_table(forum, client):
    ash = write(forum, *[(f"MODERATE I lost my job {age}, tears", age) for age in (8, 9, 10)])
    catch_up()
    page = client.get(f"/members/{ash.pk}/").text
    assert page.count("people who write about thoughts of suicide") == 2
    assert "It is not a prediction" in page
    assert page.count("<td>Moderate: 1</td><td>Work: 1</td><td>Sadness: 1</td>") == 3


def test_a_member_s_words_stay_text(forum, client):
    ash = write(forum, "LOW </script><b>bold</b>", member="<b>ash")
    catch_up()
    assert not any("<b>" in client.get(path).text for path in pages(ash))


def test_a_member_with_no_posts_has_a_page(forum, client):
    ash = write(forum)
    assert all("holds no posts" in client.get(f"/members/{ash.pk}/{page}").text for page in ("", "posts/"))


def test_a_held_member_has_no_page(forum, clinician, signed_in):
    ash = write(forum, "SEVERE")
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert [signed_in(clinician).get(path).status_code for path in pages(ash)[:3]] == [404] * 3
