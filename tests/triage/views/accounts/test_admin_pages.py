from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.factories import grant, make_user, post
from tests.receivers import free_port
from tests.signing_in import audited, give_phone, is_in, shown
from triage.actions import forums, site
from triage.models import ApiToken, Event, Forum, Member, Revision, Role
from triage.models.invitations import Invitation
from triage.selectors.access import forum_with_token
from triage.selectors.staff import has_second_factor

INVITATION = {"email": "nia@staff.example", "role": "moderator", "all_forums": "on"}


@pytest.fixture
def client(admin, signed_in):
    return signed_in(admin)


def test_an_invitation_is_shown_once_and_can_be_revoked(client):
    link = shown(client.post("/admin/site/staff/", INVITATION), "link")
    page = client.get("/admin/site/staff/").text
    assert "nia@staff.example" in page
    assert link.partition("#")[2] not in page + str(dict(client.session))
    client.post(f"/admin/site/invitations/{Invitation.objects.get().pk}/revoke/")
    assert client.post("/accounts/join/", {"token": link}).status_code == 403


@pytest.mark.parametrize(
    ("change", "why"),
    [({"email": "ADA@staff.example"}, "already has the address"), ({"all_forums": ""}, "at least one forum")],
)
def test_a_bad_invitation_says_why(client, change, why):
    assert why in client.post("/admin/site/staff/", INVITATION | change).text
    assert not Invitation.objects.exists()


def test_a_link_that_could_not_be_mailed_is_still_shown(client, admin):
    site.change_settings(
        actor=admin, smtp_host="127.0.0.1", smtp_port=free_port(), smtp_sender="l@staff.example"
    )
    reply = client.post("/admin/site/staff/", INVITATION)
    assert "did not take it" in reply.text
    assert "#" in shown(reply, "link")


def test_a_role_change_holds_from_the_next_request(client, moderator, forum, signed_in):
    theirs = signed_in(moderator)
    form = {"email": moderator.email, "role": "admin", "forums": [forum.pk]}
    client.post(f"/admin/site/staff/{moderator.pk}/", form)
    assert theirs.get("/queue/").status_code == 403
    (row,) = audited(Event.STAFF_CHANGED)
    assert (row["fields"], row["role_before"], row["role"]) == (["role"], "moderator", "admin")


def test_an_admin_helps_others_back_in_but_not_themselves(client, admin, moderator, signed_in):
    theirs = signed_in(moderator)
    for user in (admin, moderator):
        give_phone(user)
        client.post(f"/admin/site/staff/{user.pk}/clear-second-factor/")
    assert (has_second_factor(admin), has_second_factor(moderator), is_in(theirs)) == (True, False, False)
    assert "/reset/#" in shown(client.post(f"/admin/site/staff/{moderator.pk}/reset-link/"), "link")
    assert (
        "your own account page" in client.post(f"/admin/site/staff/{admin.pk}/reset-link/", follow=True).text
    )


def test_an_admin_can_leave_once_there_is_another(client, admin):
    leave = f"/admin/site/staff/{admin.pk}/deactivate/"
    assert "this is the last" in client.post(leave, follow=True).text
    make_user("bea", Role.ADMIN)
    assert "is deactivated" in client.post(leave, follow=True).text
    assert not is_in(client)


def test_a_forum_is_added_and_its_token_is_shown_once_then_revoked(client):
    page = client.post("/admin/site/forums/add/", {"name": "Pier"})["Location"]
    assert "already a forum" in client.post("/admin/site/forums/add/", {"name": "pier"}, follow=True).text
    token = shown(client.post(page, {"issue": ""}), "new-token")
    assert forum_with_token(token) == Forum.objects.get()
    assert token not in client.get(page).text
    client.post(f"{page}tokens/{ApiToken.objects.get().pk}/revoke/")
    assert forum_with_token(token) is None


def test_the_list_counts_each_forums_own_members_and_live_tokens(client, forum, other_forum):
    for member in "abc":
        grant(forum, member)
        forums.issue_token(forum=forum)
    forums.revoke_token(token=forum.tokens.first())
    listed = client.get("/admin/forums/").context["forums"]
    assert [(each.consenting, each.live_tokens) for each in listed] == [(None, 0), (3, 2)]


def test_a_forum_admin_cannot_reach_another_forums_tokens_or_members(forum, other_forum, signed_in):
    client, token = signed_in(make_user("flo", Role.ADMIN, other_forum)), forums.issue_token(forum=forum)
    grant(forum)
    for each in (forum, other_forum):
        assert (
            client.post(f"/admin/forums/{each.pk}/tokens/{forum.tokens.get().pk}/revoke/").status_code == 404
        )
    assert client.post(f"/admin/forums/{forum.pk}/", {"issue": ""}).status_code == 404
    client.post("/admin/members/", {"forum": forum.pk, "member": "ash", "step": "erase"})
    assert (forum_with_token(token), Member.objects.count()) == (forum, 1)


def test_commands_issue_and_revoke_tokens(forum):
    call_command("token_add", "harbour", stdout=(output := StringIO()))
    token = output.getvalue().splitlines()[-1]
    assert forum_with_token(token) == forum
    with pytest.raises(CommandError, match=f"in use: {token[-4:]}"):
        call_command("token_revoke", "Harbour", "zzzz")
    call_command("token_revoke", "Harbour", token[-4:], stdout=output)
    assert forum_with_token(token) is None


def look_up(client, forum, member="ash", **fields):
    return client.post("/admin/members/", {"forum": forum.pk, "member": member, **fields}).text


def test_a_member_is_found_by_exact_id_with_counts_and_no_words(client, forum):
    post(forum, "LOW marker")
    page = look_up(client, forum, " ash ")
    assert "<strong>1</strong> post held" in page
    assert "Granted" in page
    assert "marker" not in page
    assert "no member with exactly that id" in look_up(client, forum, "Ash")


def test_erasing_takes_a_confirmation_and_spares_a_member_of_like_id(client, forum):
    post(forum, "LOW marker", "ash ")
    grant(forum, "ash")
    assert "cannot be undone" in look_up(client, forum, "ash ", step="confirm")
    assert Revision.objects.exists()
    assert "This member is erased" in look_up(client, forum, "ash ", step="erase")
    assert (Revision.objects.exists(), Member.objects.get().external_id) == (False, "ash")
    assert audited(Event.CONSENT_WITHDRAWN) == [{"via": "admin"}]


def test_the_admin_is_told_when_an_urgent_case_is_held(client, forum):
    post(forum, "SEVERE marker")
    assert "held for a clinician" in look_up(client, forum, step="erase")
