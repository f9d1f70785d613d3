import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tests.factories import PASSWORD
from tests.receivers import mail_server
from tests.signing_in import NEW_PASSWORD, audited, give_phone, is_in, shown, sign_in
from tests.stack import wait_for
from triage.actions import credentials, invitations, site
from triage.models import AuditEntry, Event, Role, User
from triage.models.invitations import Invitation, ResetLink
from triage.views.accounts import urls

PASSWORDS = {"password": NEW_PASSWORD, "again": NEW_PASSWORD}


def join(client, link, **fields):
    return client.post(
        "/accounts/join/", {"token": link, "name": "Nia", "username": "nia", **PASSWORDS, **fields}
    )


def reset(client, link):
    return client.post("/accounts/password/reset/", {"token": link, **PASSWORDS})


def printed(*command):
    call_command(*command, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def link(admin, forum):
    return invitations.invite(
        actor=admin, email="Nia@staff.example", role=Role.CLINICIAN, all_forums=False, forums=[forum]
    )


@pytest.fixture
def mailbox(admin):
    with mail_server() as server:
        mail = {"smtp_host": "127.0.0.1", "smtp_security": "none", "smtp_sender": "lantern@staff.example"}
        site.change_settings(actor=admin, smtp_port=server.port, **mail)
        yield server.messages


@pytest.mark.parametrize("login", ["mo", "MO", " mo@Staff.example "])
def test_a_name_or_an_address_signs_in_and_both_ends_are_audited(client, moderator, login):
    sign_in(client, login)
    assert is_in(client)
    client.post("/accounts/logout/")
    assert not is_in(client)
    events = AuditEntry.objects.filter(actor_id=moderator.pk).order_by("pk").values_list("event", flat=True)
    assert list(events) == [Event.SIGNED_IN, Event.SIGNED_OUT]


def test_a_failure_is_audited_without_what_was_typed_and_names_no_account(client, moderator):
    for login in ("mo", "nobody", "nobody@staff.example"):
        assert "do not match an account" in sign_in(client, login, "wrong").text
    assert audited(Event.SIGN_IN_FAILED) == [
        {"user": pk, "why": "password"} for pk in (moderator.pk, None, None)
    ]


def test_sign_in_never_leads_to_another_site(client, moderator):
    reply = client.post("/accounts/login/?next=https://other.example/", {"login": "mo", "password": PASSWORD})
    assert reply["Location"] == "/"


def test_no_account_page_fails_for_anyone(moderator, colleague, clinician, signed_in):
    give_phone(colleague)
    clinician.set_unusable_password()
    clinician.save()
    paths = [str(each.pattern) for each in urls.accounts if "<" not in str(each.pattern)]

    def awaiting_code():
        sign_in(client := Client(), "cole")
        return client

    visitors = [Client, awaiting_code, *(lambda u=u: signed_in(u) for u in (moderator, colleague, clinician))]
    for visitor in visitors:
        client = visitor()
        for path in sorted([*paths, "sso/callback/"], key=lambda path: path == "logout/"):
            for send in (client.get, client.post):
                assert send(f"/accounts/{path}", follow=True).status_code < 500, path
    assert Client().get("/accounts/signup/").status_code == 404


def test_prepare_prints_a_link_only_until_there_is_a_site_admin(db, client):
    old, new = (printed("prepare").split()[-1] for _ in range(2))
    assert join(client, old, email="nia@staff.example").status_code == 403
    join(client, new, email="Nia@staff.example")
    user = User.objects.get()
    assert (user.is_site_admin, user.email, is_in(client)) == (True, "nia@staff.example", True)
    assert printed("prepare") == ""


def test_an_invitation_gives_its_own_role_and_forums_once(client, link, forum):
    assert link.partition("#")[2] not in str(Invitation.objects.values().get())
    join(client, link, role="admin", all_forums="on", email="other@staff.example")
    user = User.objects.get(username="nia")
    assert (user.role, user.all_forums, user.email) == (Role.CLINICIAN, False, "nia@staff.example")
    assert list(user.forums.all()) == [forum]
    assert join(Client(), link, username="again").status_code == 403
    assert audited(Event.STAFF_JOINED)[0]["forums"] == [forum.pk]


def test_an_invitation_expires(client, link, wait):
    wait(days=7, seconds=1)
    assert "has expired" in join(client, link).text


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"password": "short one", "again": "short one"}, "too short"),
        ({"password": "password1234", "again": "password1234"}, "too common"),
        ({"password": "nia@staff.example", "again": "nia@staff.example"}, "too similar"),
        ({"again": "something else entirely"}, "differ"),
        ({"username": "ADA"}, "already has the user name"),
        ({"username": "ada@staff.example"}, "Use only letters"),
        ({"name": "a\0b"}, "Null characters"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_invitation(client, link, fields, why):
    assert why in join(client, link, **fields).text
    assert join(client, link).status_code == 302


def test_an_invitation_is_mailed_when_mail_is_set_up(admin, signed_in, mailbox):
    form = {"email": "nia@staff.example", "role": "moderator", "all_forums": "on"}
    link = shown(signed_in(admin).post("/admin/site/staff/", form), "link")
    assert (mailbox[0]["To"], link in mailbox[0].get_content()) == ("nia@staff.example", True)


def test_a_reset_link_works_once_ends_sessions_and_signs_nobody_in(client, moderator, signed_in):
    old_session = signed_in(moderator)
    link = printed("staff_reset", "mo@staff.example").split()[-1]
    reset(client, link)
    assert not is_in(client)
    assert not is_in(old_session)
    assert reset(client, link).status_code == 403
    sign_in(client, "mo", NEW_PASSWORD)
    assert is_in(client)
    assert [row["change"] for row in audited(Event.CREDENTIALS_CHANGED)] == [
        "reset_link_issued",
        "password_reset",
    ]


def test_a_reset_link_expires(client, moderator, wait):
    link = credentials.issue_reset_link(user=moderator, actor=None)
    wait(hours=2, seconds=1)
    assert reset(client, link).status_code == 403


def test_the_operator_can_clear_a_lost_second_factor(client, admin):
    give_phone(admin)
    sign_in(client, "ada")
    printed("staff_reset", "ada", "--second-factor")
    sign_in(client, "ada")
    assert is_in(client)
    with pytest.raises(CommandError, match="Nobody on the staff"):
        printed("staff_reset", "nobody")


def test_reset_by_mail_is_offered_only_with_a_mail_server(client, moderator):
    assert "<form" not in client.post("/accounts/password/forgotten/", {"email": moderator.email}).text
    assert not ResetLink.objects.exists()


def test_reset_by_mail_answers_alike_for_everyone_and_is_limited(client, moderator, clinician, mailbox):
    clinician.set_unusable_password()
    clinician.save()
    for email in ["nobody@staff.example", clinician.email, *[moderator.email] * 5]:
        assert (
            "on its way" in client.post("/accounts/password/forgotten/", {"email": email}, follow=True).text
        )
    assert [each.user for each in ResetLink.objects.all()] == [moderator] * 3
    wait_for(lambda: len(mailbox) == 3)
    assert reset(client, re.search(r"http\S+", mailbox[0].get_content())[0]).status_code == 302
    assert not ResetLink.objects.exists()


def test_changing_a_password_takes_the_old_one_and_ends_other_sessions(moderator, signed_in):
    here, there = signed_in(moderator), signed_in(moderator)
    new = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert "not your current" in here.post("/accounts/password/change/", {"oldpassword": "x", **new}).text
    here.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    assert (is_in(here), is_in(there)) == (True, False)
    assert audited(Event.CREDENTIALS_CHANGED) == [{"user": moderator.pk, "change": "password"}]
