import os
import shutil

import pytest

from lantern import system
from lantern.console import LaunchError


@pytest.fixture
def apt(tmp_path, monkeypatch):
    """A PATH whose only package manager records how it is called."""
    (tmp_path / "env").symlink_to(shutil.which("env"))
    (tmp_path / "apt-get").write_text('#!/bin/sh\necho "$@" >> "$0.calls"\n')
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path / "apt-get.calls"


def test_root_installs_the_package_and_says_so(apt, monkeypatch, capfd):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    system.install("PostgreSQL", {"dnf": "postgresql-server", "apt-get": "postgresql"})
    assert apt.read_text().splitlines() == ["update", "install -y --no-install-recommends postgresql"]
    assert "Installing the system's package" in capfd.readouterr().err


def test_a_user_without_sudo_is_told_what_to_ask_for(apt, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(LaunchError, match=r"apt-get install .* postgresql"):
        system.install("PostgreSQL", {"apt-get": "postgresql"})
    assert not apt.exists()
