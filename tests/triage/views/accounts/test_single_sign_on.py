import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from tests.signing_in import audited, code_now, give_phone, identity_provider, is_in
from triage.actions import invitations, staff
from triage.models import Event, Role, User

MO = {"sub": "1", "email": "Mo@staff.example", "email_verified": True}


@pytest.fixture
def provider(settings, moderator):
    with identity_provider(settings) as provider:
        yield provider


def arrive(provider, claims):
    provider.claims, client = claims, Client()
    there = client.get("/accounts/sso/?next=/queue/")["Location"]
    client.reply = client.get(requests.get(there, allow_redirects=False, timeout=10).headers["Location"])
    return client


def test_it_is_absent_until_configured(client, db):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.get("/accounts/sso/").status_code == 404


def test_a_verified_address_finds_the_account_and_after_that_the_subject_does(provider, moderator):
    client = arrive(provider, MO)
    assert (client.reply["Location"], is_in(client)) == ("/queue/", True)
    assert is_in(arrive(provider, {"sub": "1", "email": "renamed@staff.example"}))
    assert audited(Event.SIGNED_IN) == [{"single_sign_on": True}] * 2
    assert list(SocialAccount.objects.get(user=moderator).extra_data) == ["issuer"]
    assert User.objects.get().has_usable_password()


@pytest.mark.parametrize(
    "claims",
    [
        MO | {"email_verified": False},
        MO | {"email_verified": "false"},
        MO | {"email": "stranger@staff.example"},
        MO | {"email": "mo@\u017ftaff.example"},
        {"sub": "1", "email": "mo@staff.example"},
        {"sub": "1", "email_verified": True, "preferred_username": "mo"},
    ],
)
def test_nobody_else_gets_in_or_gets_an_account(provider, claims):
    client = arrive(provider, claims)
    assert (client.reply.status_code, is_in(client), User.objects.count()) == (403, False, 1)
    assert audited(Event.SIGN_IN_FAILED) == [{"user": None, "why": "single_sign_on"}]


def test_an_operator_can_trust_a_provider_that_omits_the_claim_but_not_one_that_denies_it(provider, settings):
    settings.OIDC_TRUST_EMAIL = True
    assert not is_in(arrive(provider, MO | {"email_verified": False}))
    assert is_in(arrive(provider, {"sub": "1", "email": "mo@staff.example"}))


@pytest.mark.parametrize("change", [{"aud": "another app"}, {"iss": "another"}, {"exp": 1}, {"sub": "2"}])
def test_an_id_token_that_does_not_fit_is_refused(provider, change):
    provider.token = change
    client = arrive(provider, MO)
    assert (client.reply.status_code, is_in(client)) == (401, False)
    assert len(audited(Event.SIGN_IN_FAILED)) == 1


def test_a_new_holder_of_the_address_does_not_inherit_the_account(provider):
    arrive(provider, MO)
    assert "another identity" in arrive(provider, MO | {"sub": "2"}).reply.text


def test_the_same_subject_at_another_issuer_is_someone_else(provider, settings):
    arrive(provider, MO)
    with identity_provider(settings) as other:
        assert not is_in(arrive(other, MO | {"email": "stranger@staff.example"}))
        assert is_in(arrive(other, MO | {"sub": "2"}))


def test_an_invited_person_joins_with_no_password_and_must_enrol(provider, admin, forum, settings, wait):
    settings.REQUIRE_TOTP = True
    invitations.invite(
        actor=admin, email="mo@b.example", role=Role.CLINICIAN, all_forums=False, forums=[forum]
    )
    client = arrive(provider, MO | {"email": "mo@b.example", "name": "Mo Two"})
    user = User.objects.get(email="mo@b.example")
    assert (user.username, str(user), user.role) == ("mo2", "Mo Two", Role.CLINICIAN)
    assert not user.has_usable_password()
    wait(minutes=11)
    assert "Scan this" in client.get("/queue/", follow=True).text


def test_the_second_factor_is_still_asked(provider, moderator):
    secret = give_phone(moderator)
    client = arrive(provider, MO)
    assert not is_in(client)
    client.post("/accounts/2fa/authenticate/", {"code": code_now(secret)})
    assert is_in(client)


def test_a_deactivated_account_stays_shut(provider, moderator, admin):
    arrive(provider, MO)
    staff.set_active(actor=admin, user=moderator, active=False)
    assert arrive(provider, MO).reply["Location"] == "/accounts/inactive/"


def test_a_changed_address_unlinks_the_identity(provider, moderator, admin):
    arrive(provider, MO)
    access = {"role": Role.MODERATOR, "all_forums": True, "forums": []}
    staff.change_staff(actor=admin, user=moderator, email="new@staff.example", **access)
    assert not is_in(arrive(provider, MO))


def test_a_provider_that_is_down_or_an_answer_nobody_asked_for_gets_a_plain_page(provider, client):
    assert client.get("/accounts/sso/callback/?code=the-code&state=x").status_code == 401
    provider.down = True
    assert "could not be reached" in client.get("/accounts/sso/").text
