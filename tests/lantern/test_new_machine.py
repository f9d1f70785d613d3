"""Real commands on homes that share nothing but what an operator would carry over."""

import shutil
import subprocess
import sys

import pytest

from lantern import postgres
from lantern.home import SOURCE
from tests.stack import Stack

SCENE = """
from django.core.management import call_command
from tests.factories import post
from triage.actions import consent, forums
from triage.models import Via
forum = forums.add_forum(name="Harbour")
post(forum, "LOW words", "ash"), post(forum, "LOW words", "birch")
call_command("backup", {folder!r})
consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
"""


def lantern(stack, *arguments, **variables):
    command = [sys.executable, "-m", "lantern", *map(str, arguments)]
    environment = stack.env | variables
    return subprocess.run(command, env=environment, cwd=SOURCE, capture_output=True, text=True, timeout=300)


def succeeds(stack, *arguments, **variables):
    done = lantern(stack, *arguments, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def machines():
    stacks = [Stack(), Stack()]
    yield stacks
    for stack in stacks:
        stack.close()


def test_a_restore_on_a_new_machine_needs_the_keys_and_the_ledger_and_leaves_the_erased_out(
    machines, tmp_path
):
    old, new = machines
    succeeds(old, "shell", "--command", SCENE.format(folder=str(tmp_path)))
    [backup] = tmp_path.iterdir()
    keys = dict(line.split("=", 1) for line in succeeds(old, "secrets").splitlines())

    with postgres.running(new.home):
        assert "The ledger here is another" in lantern(new, "restore", backup, **keys).stderr
        shutil.copytree(old.home.ledger, new.home.ledger, dirs_exist_ok=True)
        assert "left out: 1" in succeeds(new, "restore", backup, **keys)
        queue = succeeds(new, "queue_list", "--json", **keys)
        assert ("birch" in queue, "ash" in queue) == (True, False)

        refusal = lantern(
            old, "source_add", "Other", DATABASE_URL=new.home.database_url(), LANTERN_AUDIT_KEY="x"
        )
        assert "written with other keys (audit_key)" in refusal.stderr


def test_serve_names_what_a_machine_lacks_and_makes_up_no_key(machines):
    refusal = lantern(machines[0], "serve", "web", CELERY_BROKER_URL="memory://")
    assert "Set DATABASE_URL, LANTERN_URL, LANTERN_MASTER_KEY, LANTERN_LEDGER_URL," in refusal.stderr
    assert not machines[0].home.root.exists()
