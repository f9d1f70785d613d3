import re

import pytest
from django.db import connection

from tests.factories import make_user
from tests.forums.discourse import ADMIN, GROUP, KEY, RESTRICTED
from tests.forums.fixtures import Connected
from tests.forums.receiver import ReplyReceiver
from triage.models import Role
from triage.models.connections import Category, Discourse, ReplyHook
from triage.selectors.replies import kit_of


@pytest.fixture
def page(forum, admin, signed_in):
    client, url = signed_in(admin), f"/admin/forums/{forum.pk}/connection/"
    return lambda **data: (client.post(url, data, follow=True) if data else client.get(url)).text


def details(site, **changes):
    values = {"url": site.url, "api_key": KEY, "username": ADMIN, "group": GROUP, "policy_version": "1"}
    return {"do": "connect", **values, **changes}


def secret_in(text):
    return re.search(r'class="copy">([0-9a-f]{48})<', text)[1]


def test_connecting_shows_the_secret_once_and_stores_it_and_the_key_encrypted(page, forum):
    with Connected() as site:
        shown = page(**details(site, url=f" {site.url}/ ", api_key=f" {KEY} "))
        site.forum, site.secret = forum, secret_in(shown)
        assert f"/hooks/discourse/{forum.pk}/" in shown
        assert site.hook("ping", {"ping": "OK"}).status_code == 200
        assert "The connection works" in page(do="test")
    with connection.cursor() as cursor:
        cursor.execute("SELECT d::text FROM triage_discourse d")
        seen = cursor.fetchone()[0] + page()
    assert KEY not in seen + shown
    assert site.secret not in seen


@pytest.mark.parametrize(
    ("change", "words"),
    [({"api_key": "wrong"}, "refused Lantern’s credentials"), ({"group": "nope"}, "no group called nope")],
)
def test_a_failed_test_names_the_cause_and_saves_nothing(page, change, words):
    with Connected() as site:
        assert words in page(**details(site, **change))
    assert not Discourse.objects.exists()


def test_an_automatic_group_or_a_key_that_is_not_an_admins_is_refused(page):
    with Connected() as site:
        site.group["automatic"] = True
        assert "not consent" in page(**details(site))
        site.is_admin = False
        assert "not an admin" in page(**details(site))
    assert not Discourse.objects.exists()


def test_a_group_that_members_cannot_leave_gets_a_warning(page):
    with Connected() as site:
        site.group["public_exit"] = False
        assert "cannot leave the group" in page(**details(site))


def test_a_stored_key_is_kept_for_its_address_and_never_sent_to_another(page, discourse):
    assert "Connected" in page(**details(discourse, api_key="", policy_version="2"))
    with Connected() as elsewhere:
        assert "never sent to another address" in page(**details(elsewhere, api_key=""))
        assert elsewhere.requests == []
    assert Discourse.objects.values_list("url", "policy_version").get() == (discourse.url, "2")


def test_another_site_or_group_cannot_take_over_the_members(page, discourse):
    discourse.member()
    with Connected() as elsewhere:
        elsewhere.user("someone_else")
        assert "Add a new forum" in page(**details(elsewhere))
    discourse.group |= {"id": 99, "name": "other"}
    assert "Add a new forum" in page(**details(discourse, group="other"))
    assert Discourse.objects.values_list("url", "group").get() == (discourse.url, GROUP)


def test_a_new_secret_replaces_the_old(page, discourse):
    secret = secret_in(page(do="renew"))
    assert [discourse.hook("ping", {"ping": "OK"}, each).status_code for each in (None, secret)] == [403, 200]
    assert "Last wrong secret" in page()


def test_an_admin_ticks_a_restricted_category_and_can_disconnect(page, discourse):
    page(do="categories", chosen=Category.objects.get(number=RESTRICTED).pk)
    assert Category.objects.get(number=RESTRICTED).is_read
    discourse.member()
    page(do="disconnect")
    assert (Discourse.objects.exists(), discourse.names()) == (False, {"ash"})


def test_a_reply_webhook_is_set_tested_and_removed(page):
    with ReplyReceiver() as receiver:
        secret = secret_in(page(**{"do": "hook", "hook-url": receiver.url}))
        assert "refused" in page(do="test_hook")
        receiver.secret = secret
        assert "answered as it should" in page(do="test_hook")
        assert secret not in page()
        assert receiver.messages == {}
    page(do="remove_hook")
    assert not ReplyHook.objects.exists()


def test_templates_are_edited_removed_and_checked_for_unknown_blanks(forum, other_forum, admin, signed_in):
    def save(text):
        data = {"form-TOTAL_FORMS": 3, "form-INITIAL_FORMS": 2, "crisis_lines": "Night line\r\nDay line"}
        data |= {"form-0-name": "Mine", "form-0-title": "Hello", "form-0-text": text, "form-1-DELETE": "on"}
        return signed_in(admin).post(f"/admin/forums/{forum.pk}/replies/", data)

    assert "cannot fill in {nmae}" in save("Dear {nmae}").text
    assert save("Dear {member}").status_code == 302
    assert kit_of(forum).templates == [{"name": "Mine", "title": "Hello", "text": "Dear {member}"}]
    assert kit_of(forum).crisis_lines == "Night line\nDay line"
    assert len(kit_of(other_forum).templates) == 4


@pytest.mark.parametrize("path", ["connection", "replies"])
def test_an_admin_of_another_forum_finds_nothing(forum, other_forum, signed_in, path):
    client, url = signed_in(make_user("otto", Role.ADMIN, other_forum)), f"/admin/forums/{forum.pk}/{path}/"
    assert [client.get(url).status_code, client.post(url, {"do": "hush"}).status_code] == [404, 404]
