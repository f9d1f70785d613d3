import os
import stat
from concurrent.futures import ThreadPoolExecutor

import dj_database_url
import pytest

from lantern.console import LaunchError
from lantern.home import Home


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith("LANTERN_") or name == "DATABASE_URL":
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANTERN_HOME", str(tmp_path / "home"))


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_commands_follow_the_mode_and_port_last_served():
    home = Home.current()
    assert (home.demo, home.site_url) == (False, "http://127.0.0.1:8000")
    Home(home.root, demo=True, port=8123).remember()
    assert (Home.current().demo, Home.current().site_url) == (True, "http://127.0.0.1:8123")


def test_the_environment_outranks_what_was_last_served(monkeypatch):
    Home(Home.current().root, demo=True).remember()
    monkeypatch.setenv("LANTERN_DEMO", "0")
    monkeypatch.setenv("LANTERN_URL", "https://lantern.example/")
    monkeypatch.setenv("DATABASE_URL", "postgresql:///mine")
    monkeypatch.setenv("LANTERN_SECRET_KEY", "given")
    home = Home.current()
    assert not home.demo
    assert home.site_url == "https://lantern.example"
    assert home.database_url() == "postgresql:///mine"
    assert home.secret("secret_key") == "given"


def test_the_demo_shares_no_secret_folder_or_database_with_real_data(tmp_path):
    real, demo = Home(tmp_path), Home(tmp_path, demo=True)
    assert real.secret("key") != demo.secret("key")
    assert real.database_url() != demo.database_url()
    for name in ("logs", "broker", "uploads", "cache", "ledger"):
        assert getattr(real, name) != getattr(demo, name)
        assert mode(getattr(real, name)) == mode(getattr(demo, name)) == 0o700


def test_callers_that_race_all_get_one_private_secret():
    home = Home.current()
    with ThreadPoolExecutor(16) as pool:
        assert len(set(pool.map(home.secret, ["key"] * 64))) == 1
    assert [mode(path) for path in (home.state / "secrets").iterdir()] == [0o600]


def test_an_emptied_secret_is_refused():
    home = Home.current()
    home.secret("key")
    (home.state / "secrets" / "key").write_text("")
    with pytest.raises(LaunchError, match="empty"):
        home.secret("key")


def test_the_database_url_names_the_socket_and_creates_no_cluster():
    home = Home.current()
    parsed = dj_database_url.parse(home.database_url())
    assert os.path.realpath(parsed["HOST"]) == str(home.cluster)
    assert not home.cluster.exists()


def test_the_home_of_another_user_is_refused(monkeypatch):
    owner = Home.current().locks.stat().st_uid
    monkeypatch.setattr(os, "geteuid", lambda: owner + 1)
    with pytest.raises(LaunchError, match="Run as that user"):
        Home.current()


def test_homes_with_one_master_key_agree_on_every_secret_and_store_none(tmp_path, monkeypatch):
    monkeypatch.setenv("LANTERN_MASTER_KEY", "m" * 32)
    here, there = Home(tmp_path / "here"), Home(tmp_path / "there")
    assert here.secret("audit_key") == there.secret("audit_key") != here.secret("digest_key")
    assert not list(tmp_path.rglob("*_key"))
    monkeypatch.setenv("LANTERN_MASTER_KEY", "short")
    with pytest.raises(LaunchError, match="at least 32"):
        here.secret("audit_key")


def test_the_printed_secrets_give_another_machine_the_keys_of_an_existing_home(tmp_path, monkeypatch):
    here, there = Home(tmp_path / "here"), Home(tmp_path / "there")
    key = here.secret("audit_key")
    for name, value in here.secrets().items():
        monkeypatch.setenv(name, value)
    assert there.secret("audit_key") == key
    assert there.secret("made_later_key") == here.secret("made_later_key")
