"""The services of deploy/compose.yaml as processes: its commands and variables, and a home for each."""

import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml

from drills.servers import Postgres, Redis, Server, free_port
from drills.size import Size
from drills.waiting import Failed
from lantern.home import SOURCE
from lantern.locks import ProcessLock

SERVICES = yaml.safe_load((SOURCE / "deploy" / "compose.yaml").read_text())["services"]
# Whatever points the developer's shell at another Lantern, or would have every restart compile the source.
NOT_INHERITED = ("LANTERN_", "DATABASE_URL", "CELERY_", "DJANGO_", "PG", "PROMETHEUS_", "PYTHONDONTWRITE")


class Deployment:
    def __init__(self, folder: Path, data: Path, size: Size) -> None:
        self.folder, self.traps = folder, folder / "traps"
        self.traps.mkdir()
        self.postgres = Postgres(folder, data, SERVICES["postgres"]["command"][1:])
        self.redis = Redis(folder)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.dot_env = size.variables | {
            "POSTGRES_PASSWORD": self.postgres.password,
            "REDIS_PASSWORD": self.redis.password,
            "LANTERN_URL": self.url,
            "LANTERN_MASTER_KEY": secrets.token_hex(32),
            "LANTERN_METRICS_TOKEN": secrets.token_hex(32),
            "LANTERN_REQUIRE_TOTP": "0",
            "LANTERN_LOG_LEVEL": "info",
        }
        self.machines = {
            f"{name}-{number + 1}": service
            for name, service in SERVICES.items()
            if service.get("image") == "lantern" and "profiles" not in service
            for number in range(service.get("deploy", {}).get("replicas", 1))
            if f"{name}-{number + 1}" not in size.left_out
        }
        self.servers = [
            Server(folder, name, _command(service["command"]), env=self._trapped(name, service), cwd=folder)
            for name, service in self.machines.items()
        ]

    def environment(self, machine: str, service: dict[str, Any] = SERVICES["manage"]) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(NOT_INHERITED) or name == "LANTERN_ENCODERS"
        }
        own = {name: self._on_loopback(value) for name, value in service["environment"].items()}
        local = {"LANTERN_HOME": str(self.folder / machine), "LANTERN_HOST": "127.0.0.1"}
        local |= {"LANTERN_PORT": str(self.port), "PYTHONPATH": str(SOURCE), "no_proxy": "127.0.0.1"}
        return inherited | self.dot_env | own | local

    def _on_loopback(self, value: str) -> str:
        value = re.sub(r"\$\{(\w+):[-?](.*?)\}", lambda found: self.dot_env.get(found[1], found[2]), value)
        ports = {"postgres": self.postgres.port, "ledger": self.postgres.port, "redis": self.redis.port}
        return re.sub(r"@(\w+)/", lambda host: f"@127.0.0.1:{ports[host[1]]}/", value)

    def _trapped(self, machine: str, service: dict[str, Any]) -> dict[str, str]:
        path = os.pathsep.join(map(str, (SOURCE / "drills" / "inside", SOURCE)))
        return self.environment(machine, service) | {"PYTHONPATH": path, "DRILL_TRAPS": str(self.traps)}

    def manage(self, *command: str) -> str:
        """As `docker compose run --rm manage` would, in a home that no service has."""
        done = subprocess.run(
            _command(command or SERVICES["manage"]["command"]),
            env=self.environment("manage"),
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise Failed(f"`{' '.join(command) or 'prepare'}` failed: {done.stdout}{done.stderr}")
        return done.stdout

    def roles(self) -> list[str]:
        """Once for each process."""
        return [role for service in self.machines.values() for role in service["command"][2:]]

    def processes(self, role: str) -> list[ProcessLock]:
        homes = [name for name, service in self.machines.items() if role in service["command"][2:]]
        return [ProcessLock(self.folder / home / "locks" / f"child-{role}") for home in homes]

    def stop_services(self) -> None:
        with ThreadPoolExecutor(len(self.servers)) as pool:
            list(pool.map(Server.stop, self.servers))


def _command(words: list[str] | tuple[str, ...]) -> list[str]:
    return [sys.executable, "-m", *words]


@contextmanager
def prepared(folder: Path, size: Size) -> Iterator[Deployment]:
    """With its database ready, and its services not yet started."""
    with ExitStack() as cleanup:
        # Apart from `folder`, since under root it belongs to another account.
        data = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lantern-drill-postgres-"))
        deployment = Deployment(folder, Path(data), size)
        for stop in (deployment.postgres.stop, deployment.redis.stop, deployment.stop_services):
            cleanup.callback(stop)
        deployment.postgres.create("lantern", "ledger")
        deployment.redis.start()
        deployment.manage()
        yield deployment
