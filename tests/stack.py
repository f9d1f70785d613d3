"""The real Lantern, started by the real launcher, for tests that go end to end."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from lantern import postgres
from lantern.home import SOURCE, Home
from lantern.locks import ProcessLock
from lantern.supervisor import stop_children

START_SECONDS = 240
# Whatever points the test process itself, or the developer's shell, at another Lantern.
NOT_INHERITED = ("LANTERN_", "DATABASE_URL", "CELERY_", "DJANGO_")


def wait_for(condition, seconds=60):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not true after {seconds} s."
        time.sleep(0.05)
    return value


class Stack:
    """`scripts/run` in a temporary home and on a free port, from `with` until the block ends.

    `home` is a `Home`. `folder` is the home's path below the temporary folder.
    """

    def __init__(self, *, demo=False, env=None, folder="home"):
        self.demo = demo
        self.process = None
        self._scratch = Path(tempfile.mkdtemp(prefix="lantern-stack-"))
        self._root = self._scratch / folder
        self._output = self._scratch / "output"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.env = inherited | {"LANTERN_HOME": str(self._root)} | (env or {})

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception):
        self.close()

    @property
    def home(self):
        return Home.at(self._root)

    @property
    def url(self):
        return self.home.local_url

    @property
    def output(self):
        """All that the launcher has printed since it last started, stdout and stderr together."""
        return self._output.read_text(errors="replace")

    @property
    def passwords(self):
        return dict(re.findall(r"^ +(moderator|clinician|admin) +(\S+) *$", self.output, re.MULTILINE))

    def start(self, port=0):
        """Returns once the launcher has printed its address and /healthz is 200."""
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(
                [SOURCE / "scripts" / "run", "--port", str(port), *(["--demo"] if self.demo else [])],
                env=self.env,
                cwd=self._scratch,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + START_SECONDS
        while not ("Lantern is running at" in self.output and self.healthy()):
            assert self.process.poll() is None, f"Lantern did not start:\n{self.output}"
            assert time.monotonic() < deadline, f"Lantern is not healthy:\n{self.output}"
            time.sleep(0.1)

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def close(self):
        try:
            self.stop()
        finally:
            # A test may have killed the launcher.
            stop_children(self.home)
            postgres.Cluster(self.home).stop_if_unused()
            shutil.rmtree(self._scratch)

    def healthy(self):
        connection = HTTPConnection("127.0.0.1", self.home.port, timeout=10)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()

    def manage(self, *args):
        """Runs manage.py on this home and returns its stdout. It must succeed."""
        done = subprocess.run(
            [SOURCE / "manage.py", *args], env=self.env, cwd=self._scratch, capture_output=True, text=True
        )
        assert done.returncode == 0, f"manage.py {args} failed:\n{done.stdout}{done.stderr}"
        return done.stdout

    def child(self, name):
        """web, a queue's worker, beat or postgres, with `pid()`, `alive()` and `send(signal)`."""
        return ProcessLock(self.home.locks / (name if name == "postgres" else f"child-{name}"))
