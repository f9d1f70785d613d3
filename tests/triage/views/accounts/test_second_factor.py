import pytest
from allauth.mfa.models import Authenticator
from django.core.cache import cache
from django.test import Client

from tests.factories import PASSWORD
from tests.signing_in import audited, code_now, give_phone, is_in, shown, sign_in
from triage.models import Event

ENROL = "/accounts/2fa/activate/"


@pytest.fixture(autouse=True)
def required(no_second_factor, settings, transactional_db):
    """allauth reports an enrolment only once it is committed."""
    settings.REQUIRE_TOTP = True
    yield
    cache.clear()


def enrol(client):
    secret = shown(client.get(ENROL), "key")
    return secret, shown(client.post(ENROL, {"code": code_now(secret)}, follow=True), "codes").split("&#10;")


def gets_in(code):
    sign_in(client := Client(), "mo")
    client.post("/accounts/2fa/authenticate/", {"code": code})
    return is_in(client)


def test_nothing_opens_before_enrolment(client, moderator):
    sign_in(client, "mo")
    for path in ("/", "/queue/", "/queue/rows/", "/accounts/password/change/"):
        assert client.get(path)["Location"] == client.post(path)["Location"] == ENROL
    fragment = client.get("/queue/rows/", headers={"HX-Request": "true"})
    assert (fragment["HX-Refresh"], fragment.content) == ("true", b"")
    assert "database" in client.get("/healthz").json()
    enrol(client)
    assert is_in(client)


def test_secrets_are_encrypted_and_recovery_codes_are_shown_once(client, moderator):
    sign_in(client, "mo")
    secret, codes = enrol(client)
    stored = str(list(Authenticator.objects.values("data"))) + str(dict(client.session))
    assert len(codes) == 10
    assert not any(each in stored for each in [secret, *codes])
    assert codes[0] not in client.get("/accounts/2fa/codes/").text


def test_a_password_alone_is_not_enough_and_each_code_works_once(client, moderator, wait):
    sign_in(client, "mo")
    secret, codes = enrol(client)
    wait(minutes=2)
    code = code_now(secret)
    assert [gets_in(each) for each in ("", code, code, codes[0], codes[0])] == [
        False,
        True,
        False,
        True,
        False,
    ]
    assert [row["why"] for row in audited(Event.SIGN_IN_FAILED)] == ["second_factor"] * 2
    changes = [row["change"] for row in audited(Event.CREDENTIALS_CHANGED)]
    assert changes == ["second_factor_added", "recovery_code_used"]


def test_guessing_codes_is_limited_across_sign_ins(moderator, wait):
    secret = give_phone(moderator)
    assert not any(gets_in("wrong") for _ in range(5))
    assert not gets_in(code_now(secret))
    wait(minutes=6)
    assert gets_in(code_now(secret))


def test_enrolling_ends_a_session_that_was_opened_with_the_password_alone(client, moderator):
    sign_in(other := Client(), "mo")
    sign_in(client, "mo")
    enrol(client)
    assert (is_in(client), is_in(other)) == (True, False)


def test_removing_the_app_later_takes_the_password_and_leads_back_to_enrolment(moderator, signed_in, wait):
    give_phone(moderator)
    client = signed_in(moderator)
    wait(minutes=11)
    confirm = client.post("/accounts/2fa/deactivate/")["Location"]
    assert Authenticator.objects.exists()
    client.post(confirm, {"password": PASSWORD})
    assert client.get("/queue/")["Location"] == ENROL
    assert [row["change"] for row in audited(Event.CREDENTIALS_CHANGED)] == ["second_factor_removed"]
