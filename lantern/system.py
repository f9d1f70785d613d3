"""Installs what Lantern needs from the system's own package manager."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping

from lantern.console import LaunchError, say

INSTALL = {
    "apt-get": [["update"], ["install", "-y", "--no-install-recommends"]],
    "dnf": [["install", "-y"]],
    "zypper": [["--non-interactive", "install"]],
    "pacman": [["-S", "--needed", "--noconfirm"]],
    "brew": [["install"]],
}


def install(name: str, packages: Mapping[str, str]) -> None:
    """Installs `name`, given its package under each package manager that has one."""
    manager = next((manager for manager in packages if shutil.which(manager)), None)
    if manager is None:
        raise LaunchError(f"{name} is not installed. Install it, put it on PATH and try again.")
    *refresh, command = [[manager, *arguments] for arguments in INSTALL[manager]]
    command.append(packages[manager])
    by_hand = f"Ask an administrator to run `{shlex.join(command)}`, then try again."
    prefix = ["env", "DEBIAN_FRONTEND=noninteractive"]
    if os.geteuid() != 0 and manager != "brew":
        if not shutil.which("sudo"):
            raise LaunchError(f"{name} is not installed. {by_hand}")
        prefix.insert(0, "sudo")
    say(f"{name} is not installed. Installing the system's package: {shlex.join(command)}")
    for step in refresh:
        # One unreachable source fails the refresh, yet the package may well come from another.
        subprocess.run([*prefix, *step], stdout=sys.stderr, umask=0o022, check=False)
    if subprocess.run([*prefix, *command], stdout=sys.stderr, umask=0o022, check=False).returncode:
        raise LaunchError(f"{name} could not be installed. {by_hand}")


def chromium() -> str | None:
    """The system's Chromium, which the browser tests drive."""
    places = ("chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium")
    return next(filter(None, map(shutil.which, places)), None)


def redis() -> str:
    """The server that the drills start, which is installed first if there is none."""
    if not shutil.which("redis-server"):
        install("Redis", dict.fromkeys(INSTALL, "redis") | {"apt-get": "redis-server"})
    if not (found := shutil.which("redis-server")):
        raise LaunchError("redis-server is not on PATH.")
    return found
