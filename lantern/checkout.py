"""Sets up a checkout's .venv. This runs before anything is installed: standard library only.

`python -m lantern.checkout` also sets up what only the tests need.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from lantern import system
from lantern.console import LaunchError, reporting, say
from lantern.home import SOURCE
from lantern.locks import locked
from lantern.postgres import programs

CHROMIUM = dict.fromkeys(["apt-get", "dnf", "zypper", "pacman", "brew"], "chromium")


class Venv:
    def __init__(self, checkout: Path = SOURCE) -> None:
        self.checkout = checkout
        self.folder = checkout / ".venv"
        self.python = self.folder / "bin" / "python"
        self._unfinished = self.folder / "unfinished"

    def install(self, *requirements: str) -> None:
        """Creates the venv if need be, and installs the requirements files if they have changed."""
        if self.has(*requirements):
            return
        with locked(self.checkout) as lock:
            if not self._usable():
                self._create(lock)
            if self.has(*requirements):
                return
            digests = {name: self._digest(name) for name in requirements}
            self._forget_half_installed()
            say(f"Installing {' and '.join(requirements)} into .venv. The first time takes a few minutes.")
            files = [f"--requirement={name}" for name in requirements]
            self._run([str(self.python), "-m", "pip", "install", "--no-input", *files], lock)
            for name, digest in digests.items():
                self._stamp(name).write_text(digest)
            self._unfinished.unlink(missing_ok=True)

    def has(self, *requirements: str) -> bool:
        return self._usable() and all(map(self._installed, requirements))

    def _usable(self) -> bool:
        # `python` is a link, which breaks when the system's Python is removed.
        return self.python.exists() and not self._unfinished.exists()

    def _installed(self, name: str) -> bool:
        return self._stamp(name).exists() and self._stamp(name).read_text() == self._digest(name)

    def _stamp(self, name: str) -> Path:
        return self.folder / f"{name}.sha256"

    def _digest(self, name: str) -> str:
        return hashlib.sha256((self.checkout / name).read_bytes()).hexdigest()

    def _create(self, lock: int) -> None:
        if not importlib.util.find_spec("ensurepip"):
            system.install("Python's venv module", {"apt-get": f"python3.{sys.version_info.minor}-venv"})
        say("Creating .venv.")
        self.folder.mkdir(exist_ok=True)
        # The mark comes first and goes last, so that an interruption at any point starts over.
        self._unfinished.touch()
        base = os.path.realpath(sys.executable)
        for leftover in set(self.folder.iterdir()) - {self._unfinished}:
            if leftover.is_dir() and not leftover.is_symlink():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
        self._run([base, "-m", "venv", str(self.folder)], lock)

    def _forget_half_installed(self) -> None:
        """pip would take these for installed. It writes INSTALLER only after a package's last file."""
        for metadata in self.folder.glob("lib/*/site-packages/*.dist-info"):
            if not (metadata / "INSTALLER").exists():
                shutil.rmtree(metadata)

    def _run(self, command: list[str], lock: int) -> None:
        # The command holds the lock too: if we are killed, the next set-up waits for it.
        if subprocess.run(
            command, cwd=self.checkout, stdout=sys.stderr, pass_fds=[lock], check=False
        ).returncode:
            raise LaunchError("Setting up .venv failed, for the reason above. It is safe to try again.")


def enter() -> None:
    """Makes sure that .venv is set up, and runs the current script in it."""
    venv = Venv()
    if Path(sys.prefix).resolve() == venv.folder.resolve() and venv.has("requirements.txt"):
        return
    with reporting():
        venv.install("requirements.txt")
    os.execv(venv.python, [str(venv.python), *sys.argv])


def set_up_tests() -> None:
    Venv().install("requirements.txt", "requirements-dev.txt", "requirements-methods.txt")
    # Up front, where a request for a password is not hidden by pytest.
    programs.newest()
    system.redis()
    if not system.chromium():
        try:
            system.install("Chromium", CHROMIUM)
        except LaunchError as error:
            say(f"{error} Until then, the browser tests fail.")


if __name__ == "__main__":
    with reporting():
        set_up_tests()
