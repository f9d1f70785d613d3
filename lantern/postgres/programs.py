"""Finds PostgreSQL's programs, and the account that runs them."""

import os
import pwd
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from lantern import system
from lantern.console import LaunchError, say

OLDEST_VERSION = 14  # The oldest that Django 5.2 supports.
# Most systems keep the server's programs off PATH.
FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/lib/postgresql*/bin",
    "usr/lib64/postgresql*/bin",
    "usr/pgsql-*/bin",
    "usr/local/pgsql/bin",
    "usr/local/opt/postgresql*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "opt/local/lib/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)
PACKAGES = {
    "apt-get": "postgresql",
    "dnf": "postgresql-server",
    "zypper": "postgresql-server",
    "pacman": "postgresql",
    "brew": "postgresql@17",
}


def run_as(owner: int) -> dict[str, Any]:
    """The subprocess options that run a PostgreSQL program as `owner`, with none of our secrets."""
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}, "umask": 0o077}
    if owner != os.geteuid():
        options |= {"user": owner, "group": group_of(owner), "extra_groups": []}
    return options


def group_of(owner: int) -> int:
    return pwd.getpwuid(owner).pw_gid


def new_owner() -> int:
    """Who will own a new cluster: the caller, unless that is root, whom PostgreSQL refuses."""
    if os.geteuid() != 0:
        return os.geteuid()
    try:
        return pwd.getpwnam("postgres").pw_uid
    except KeyError:
        say("PostgreSQL does not run as root. Adding the system account `postgres` for it.")
        command = ["useradd", "--system", "--user-group", "--shell", "/bin/false", "postgres"]
        if not shutil.which("useradd") or subprocess.run(command, check=False).returncode:
            raise LaunchError("The account could not be added. Run Lantern as an ordinary user.") from None
        return pwd.getpwnam("postgres").pw_uid


def newest() -> Path:
    """The folder of the newest PostgreSQL, which is installed first if there is none."""
    if not _installed():
        system.install(f"PostgreSQL {OLDEST_VERSION} or newer", PACKAGES)
    if not (installed := _installed()):
        raise LaunchError(
            f"Found no PostgreSQL {OLDEST_VERSION} or newer. Put one on PATH, or set DATABASE_URL."
        )
    return installed[max(installed)]


def of_version(version: int) -> Path:
    """A cluster can only be read by the major version that made it."""
    if folder := _installed().get(version):
        return folder
    newest()
    if folder := _installed().get(version):
        return folder
    raise LaunchError(
        f"The database was made by PostgreSQL {version}. Install that version, or put it on PATH."
    )


def client(name: str, server_version: int) -> Path:
    """A program such as pg_dump, of the server's own version if that is here: an older one refuses."""
    if folder := _installed().get(server_version):
        return folder / name
    if found := shutil.which(name):
        return Path(found)
    return newest() / name


def _installed() -> dict[int, Path]:
    on_path = [Path(entry, "initdb") for entry in os.get_exec_path()]
    elsewhere = [found for pattern in FOLDERS for found in Path("/").glob(f"{pattern}/initdb")]
    folders = dict.fromkeys(path.resolve().parent for path in on_path + elsewhere if os.access(path, os.X_OK))
    # Root cannot use a copy that only root can reach, such as one under /root.
    options = run_as(pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else os.geteuid())
    installed: dict[int, Path] = {}
    for folder in folders:
        try:
            answer = subprocess.check_output([folder / "postgres", "--version"], text=True, **options)
        except (OSError, subprocess.CalledProcessError):
            continue
        if (version := re.search(r"\d+", answer)) and int(version[0]) >= OLDEST_VERSION:
            installed.setdefault(int(version[0]), folder)
    return installed
