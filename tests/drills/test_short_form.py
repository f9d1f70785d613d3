import subprocess
import sys

from drills import deployment
from lantern import serve
from lantern.home import SOURCE


def test_nothing_is_lost_to_any_fault():
    done = subprocess.run(
        [sys.executable, "-m", "drills", "--short"], cwd=SOURCE, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_compose_file_serves_every_role():
    commands = [service.get("command", []) for service in deployment.SERVICES.values()]
    assert {role for words in commands if words[:2] == ["lantern", "serve"] for role in words[2:]} == {
        *serve.ROLES
    }
