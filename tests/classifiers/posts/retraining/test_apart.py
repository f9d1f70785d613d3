import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from classifiers.posts.retraining import apart
from classifiers.posts.retraining.apart import Crashed, Killed, run_apart
from tests import children
from tests.stack import wait_for


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """On a busy machine the child would rightly never run."""
    monkeypatch.setattr(apart, "give_way", lambda pid: None)


def has_ended(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return status.strip()[:1] in ("", "Z")


def test_an_error_comes_back_without_what_it_says():
    with pytest.raises(Crashed, match="KeyError") as raised:
        run_apart(partial(children.fail_on, "a member’s words"))
    assert "words" not in str(raised.value)


def test_a_killed_child_is_noticed():
    with pytest.raises(Killed):
        run_apart(children.report_pid_and_wait, lambda pid: pid and os.kill(pid, signal.SIGKILL))


def test_the_child_ends_when_the_watcher_raises():
    def stop(pid):
        if pid:
            raise InterruptedError(pid)

    with pytest.raises(InterruptedError) as raised:
        run_apart(children.report_pid_and_wait, stop)
    assert has_ended(raised.value.args[0])


def test_the_child_ends_when_its_parent_is_killed():
    command = [sys.executable, "-uc", "from tests import children; children.be_a_parent()"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(children.__file__).parents[1]) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    wait_for(lambda: has_ended(child))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has an idle class.")
def test_the_child_has_idle_priority_and_one_thread(monkeypatch):
    monkeypatch.undo()
    assert run_apart(children.priority_and_threads) == (os.SCHED_IDLE, 19, "1")
