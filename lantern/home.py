"""LANTERN_HOME: where everything that Lantern stores lives."""

import hashlib
import hmac
import json
import os
import re
import secrets
import shutil
import stat
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lantern import variables
from lantern.console import LaunchError

SOURCE = Path(__file__).resolve().parent.parent
DEFAULT_PORT = 8000
DATABASE_USER = "lantern"
REAL_DATABASE = "lantern"
DEMO_DATABASE = "lantern_demo"
SOCKET_NAME = ".s.PGSQL.5432"
# The shortest limit on a Unix socket's path: 103 bytes on macOS, 107 on Linux.
SOCKET_PATH_LIMIT = 103
MASTER_KEY = "LANTERN_MASTER_KEY"
STRAY_AFTER_SECONDS = 15 * 60


@dataclass(frozen=True)
class Home:
    root: Path
    demo: bool = False
    port: int = DEFAULT_PORT

    @classmethod
    def current(cls) -> "Home":
        """The home that the environment names, as `run` last served it."""
        in_checkout = (SOURCE / "manage.py").exists()
        default = (SOURCE if in_checkout else Path.cwd()) / "var"
        served = cls.at(Path(os.environ.get("LANTERN_HOME") or default))
        demo = os.environ.get("LANTERN_DEMO") or str(int(served.demo))
        if demo not in ("0", "1"):
            raise LaunchError(f"LANTERN_DEMO must be 0 or 1, not {demo!r}.")
        return cls(served.root, demo == "1", variables.number("LANTERN_PORT", served.port, range(65536)))

    @classmethod
    def at(cls, root: Path) -> "Home":
        root = root.expanduser().resolve()
        # Even root must keep out: what it created here, the owner could no longer read.
        if (locks := root / "locks").exists() and locks.stat().st_uid != os.geteuid():
            raise LaunchError(
                f"{root} is the home of the user with id {locks.stat().st_uid}. Run as that user."
            )
        record = root / "served.json"
        return cls(root, **json.loads(record.read_text())) if record.exists() else cls(root)

    def remember(self) -> None:
        """Makes later commands on this home follow this mode and port."""
        with _draft(_private(self.root), json.dumps({"demo": self.demo, "port": self.port})) as draft:
            draft.replace(self.root / "served.json")

    def environment(self) -> dict[str, str]:
        """The variables that make `Home.current()` give this home in a child process."""
        return {
            "LANTERN_HOME": str(self.root),
            "LANTERN_DEMO": str(int(self.demo)),
            "LANTERN_PORT": str(self.port),
        }

    @property
    def state(self) -> Path:
        root = _private(self.root)
        return _private(root / "demo") if self.demo else root

    @property
    def logs(self) -> Path:
        return _private(self.state / "logs")

    @property
    def broker(self) -> Path:
        return _private(self.state / "broker")

    @property
    def uploads(self) -> Path:
        return _private(self.state / "uploads")

    def drop_stray_uploads(self, wanted: Collection[Path] | None = None) -> None:
        """Deletes what a killed process left in `uploads`. Folders stay, unless the `wanted` are known."""
        for entry in list(self.uploads.iterdir()):
            with suppress(FileNotFoundError):
                # A young one may be arriving now.
                if time.time() - entry.stat().st_mtime <= STRAY_AFTER_SECONDS:
                    continue
                if not entry.is_dir():
                    entry.unlink()
                elif wanted is not None and entry not in wanted:
                    shutil.rmtree(entry)

    @property
    def cache(self) -> Path:
        return _private(self.state / "cache")

    @property
    def ledger(self) -> Path:
        return _private(self.state / "ledger")

    @property
    def locks(self) -> Path:
        """Shared by the demo and the real data, like the cluster."""
        return _private(_private(self.root) / "locks")

    @property
    def cluster(self) -> Path:
        """Holds the private PostgreSQL cluster's `data` folder and its socket."""
        return self.root / "postgres"

    @property
    def database(self) -> str:
        return DEMO_DATABASE if self.demo else REAL_DATABASE

    @property
    def shared(self) -> bool:
        """Whether other machines can reach the database, and so may be running parts of this Lantern."""
        return bool(os.environ.get("DATABASE_URL"))

    @property
    def may_have_other_keys(self) -> bool:
        """False only where the keys and the database lie side by side in the home."""
        return self.shared or bool(os.environ.get(MASTER_KEY))

    @property
    def local_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def site_url(self) -> str:
        return (os.environ.get("LANTERN_URL") or self.local_url).rstrip("/")

    def secret(self, name: str) -> str:
        """LANTERN_<NAME>, or what the master key gives, or else a random secret, made once and kept."""
        if given := os.environ.get(_variable(name)):
            return given
        if master := variables.secret(MASTER_KEY):
            return hmac.digest(master.encode(), name.encode(), "sha256").hex()
        path = _private(self.state / "secrets") / name
        if not path.exists():
            # A link never replaces its target: of processes that race, one wins and all read its secret.
            with _draft(path.parent, secrets.token_urlsafe(48)) as draft, suppress(FileExistsError):
                os.link(draft, path)
        if not (secret := path.read_text().strip()):
            raise LaunchError(f"The secret {path} is empty. Restore it from a backup.")
        return secret

    def secrets(self) -> dict[str, str]:
        """The variables that give another machine this home's keys, with a master key for any yet unmade."""
        made = sorted(path.name for path in (self.state / "secrets").glob("[!.]*"))
        given = {name: key for name, key in os.environ.items() if re.fullmatch(r"LANTERN_\w+_KEY", name)}
        kept = {_variable(name): self.secret(name) for name in made}
        return {MASTER_KEY: secrets.token_urlsafe(48)} | kept | given

    def database_url(self) -> str:
        if given := variables.postgres_url("DATABASE_URL"):
            return given
        return (
            f"postgresql://{DATABASE_USER}@{quote(str(self.socket_folder()), safe='')}:5432/{self.database}"
        )

    def socket_folder(self) -> Path:
        """The cluster's folder, or a short link to it where a client could not use the path itself."""
        socket = os.fsencode(self.cluster / SOCKET_NAME)
        # libpq takes a comma for a list of hosts, and URL parsers decode a percent sign once or twice.
        if len(socket) <= SOCKET_PATH_LIMIT and socket.isascii() and not set(socket) & set(b",%"):
            return self.cluster
        # Not TMPDIR, which can be too long itself.
        links = _private(Path(f"/tmp/lantern-{os.geteuid()}"))
        found = links.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise LaunchError(f"{links} is not private to you. Remove it, or use a shorter LANTERN_HOME.")
        link = links / hashlib.sha256(socket).hexdigest()[:24]
        with suppress(FileExistsError):
            link.symlink_to(self.cluster)
        return link


def _variable(secret: str) -> str:
    return f"LANTERN_{secret.upper().replace('-', '_')}"


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def _draft(folder: Path, text: str) -> Iterator[Path]:
    """A complete file that only its owner can read, to be put in place in one step."""
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
