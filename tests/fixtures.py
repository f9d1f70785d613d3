"""A database, two forums and their staff, for every test that asks."""

from datetime import timedelta

import pytest
import time_machine
from django.conf import settings as django_settings
from django.db import connection
from django.db.backends.postgresql.operations import DatabaseOperations
from django.test import Client
from django.utils import timezone

from lantern import postgres
from tests.factories import make_user
from triage.actions import blind_reviews, forums
from triage.models import Role


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django runs this before it creates the test database, which is when the cluster is needed."""
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    connection.settings_dict.setdefault("OPTIONS", {})["options"] = "-c synchronous_commit=off"
    flush = DatabaseOperations.sql_flush

    def flush_past_the_audit_triggers(*args, **kwargs):
        return ["SET LOCAL session_replication_role = replica", *flush(*args, **kwargs)]

    with postgres.running(django_settings.HOME), pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "sql_flush", flush_past_the_audit_triggers)
        yield


@pytest.fixture(autouse=True)
def empty_ledger():
    for file in django_settings.HOME.ledger.iterdir():
        file.unlink()


@pytest.fixture(autouse=True)
def no_second_factor(settings):
    settings.REQUIRE_TOTP = False


@pytest.fixture(autouse=True)
def no_luck(monkeypatch):
    """Nothing is picked or drawn for blind review, unless a test sets its share to 100%."""
    monkeypatch.setattr(blind_reviews.luck, "random", lambda: 0.999)


@pytest.fixture
def forum(db):
    return forums.add_forum(name="Harbour")


@pytest.fixture
def other_forum(db):
    return forums.add_forum(name="Elsewhere")


@pytest.fixture
def moderator(forum):
    return make_user("mo", Role.MODERATOR, forum)


@pytest.fixture
def colleague(forum):
    return make_user("cole", Role.MODERATOR, forum)


@pytest.fixture
def outsider(other_forum):
    return make_user("otto", Role.MODERATOR, other_forum)


@pytest.fixture
def clinician(forum):
    return make_user("cleo", Role.CLINICIAN, forum)


@pytest.fixture
def admin(db):
    """An admin of every forum."""
    return make_user("ada", Role.ADMIN)


@pytest.fixture
def signed_in(db):
    """`signed_in(user)` is a client in which that user has signed in."""

    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def wait():
    """`wait(minutes=5)` moves the clock on."""
    with time_machine.travel(timezone.now()) as clock:
        yield lambda **length: clock.shift(timedelta(**length))
