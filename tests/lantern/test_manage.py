import json
import subprocess

import pytest

from lantern.home import SOURCE
from tests.stack import Stack


@pytest.fixture
def stack():
    """A home on which nothing is running."""
    stack = Stack()
    yield stack
    stack.close()


def test_a_command_creates_and_migrates_the_database_and_leaves_nothing_running(stack):
    assert json.loads(stack.manage("queue_list", "--json")) == []
    assert stack.home.cluster.exists()
    assert not stack.child("postgres").alive()


def test_help_names_run_and_starts_no_database(stack):
    assert "manage.py run" in stack.manage("help")
    assert not stack.home.cluster.exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://me:hunter2@localhost/forum", "must look like postgresql://"),
        ("postgresql://me:hunter2#@localhost/forum", "not a valid url"),
        ("postgresql://me:hunter2@%2Fno%2Fsuch%2Ffolder/forum", "/no/such/folder"),
    ],
)
def test_a_bad_database_url_is_explained_without_its_password(stack, url, cause):
    env = stack.env | {"DATABASE_URL": url}
    done = subprocess.run([SOURCE / "manage.py", "queue_list"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "hunter2" not in done.stderr
    assert "Traceback" not in done.stderr
