import pytest
from django.test import Client

from tests.factories import PASSWORD
from tests.signing_in import NEW_PASSWORD, sign_in
from triage.actions import credentials


@pytest.fixture(autouse=True)
def behind_a_proxy(settings, moderator):
    settings.PROXY_COUNT = 1


def tries(address, login="mo", password=PASSWORD, client=None):
    reply = sign_in(client or Client(), login, password, headers={"X-Forwarded-For": address})
    return "in" if reply.status_code == 302 else "limited" if "too many" in reply.text else "wrong"


def test_five_wrong_guesses_stop_that_address_for_a_while_and_no_other(wait):
    assert [tries("192.0.2.1", password="x") for _ in range(6)] == ["wrong"] * 5 + ["limited"]
    assert tries("192.0.2.1") == tries("192.0.2.1", "MO@staff.example") == "limited"
    assert tries("192.0.2.2") == "in"
    wait(minutes=5, seconds=1)
    assert tries("192.0.2.1") == "in"


def test_right_passwords_are_never_counted():
    assert {tries("192.0.2.1") for _ in range(7)} == {"in"}


def test_only_the_hop_that_the_proxy_added_is_believed():
    assert [tries(f"198.51.100.{n}, 192.0.2.1", password="x") for n in range(6)][-1] == "limited"


def test_one_address_cannot_try_many_names():
    assert [tries("192.0.2.1", f"name{n}") for n in range(31)] == ["wrong"] * 30 + ["limited"]
    assert tries("192.0.2.2") == "in"


@pytest.mark.parametrize("address", ["", "not an address"])
def test_with_no_address_from_the_proxy_a_flood_does_not_stop_other_names(address):
    assert {tries(address, f"name{n}") for n in range(31)} == {"wrong"}
    assert tries(address) == "in"


def test_many_addresses_are_stopped_too_but_a_known_browser_still_gets_in():
    tries("192.0.2.1", client=(known := Client()))
    del known.cookies["sessionid"]
    assert [tries(f"198.51.100.{n}", password="x") for n in range(101)][-2:] == ["wrong", "limited"]
    assert (tries("192.0.2.1"), tries("192.0.2.1", client=known)) == ("limited", "in")


def test_a_known_browser_is_limited_as_well():
    tries("192.0.2.1", client=(known := Client()))
    del known.cookies["sessionid"]
    assert [tries("192.0.2.1", password="x", client=known) for _ in range(6)][-1] == "limited"


def test_a_new_password_lifts_the_limit(moderator):
    assert [tries("192.0.2.1", password="x") for _ in range(6)][-1] == "limited"
    credentials.change_password(user=moderator, password=NEW_PASSWORD)
    assert tries("192.0.2.1", password=NEW_PASSWORD) == "in"
