import sys

import pytest

from lantern import heartbeat, logs
from lantern.locks import ProcessLock
from lantern.supervisor import Child, Supervisor, Watched, stop_children
from tests.stack import wait_for


@pytest.fixture
def child(home):
    yield lambda code: Child(home, "child", [sys.executable, "-uc", code])
    stop_children(home)


def test_a_crash_is_shown_and_the_child_restarted(child, capsys):
    crashing = child("raise SystemExit('the cause')")
    supervisor = Supervisor()
    supervisor.keep(crashing)
    supervisor.watch(until=lambda: crashing.log.path.read_text().count("the cause") == 2)
    assert "the cause" in capsys.readouterr().err


def test_restarts_slow_down_and_are_quick_again_after_a_steady_run(child):
    crashing = child("")
    watched = Watched(crashing, started_at=0)

    def delay_after_dying_at(now):
        wait_for(lambda: not crashing.alive())
        watched.check(now)
        delay = watched.restart_at - now
        watched.check(watched.restart_at)
        return delay

    assert [delay_after_dying_at(watched.started_at) for _ in range(8)] == [0.5, 1, 2, 4, 8, 16, 30, 30]
    assert delay_after_dying_at(watched.started_at + 3600) == 0.5


def test_a_restart_ends_the_descendants_of_the_dead_child(child):
    forking = child("import os, time\nif not os.fork(): time.sleep(600)")
    forking.start()
    wait_for(lambda: not forking.alive())
    first = forking.process.pid
    forking.start()  # This waits for the lock that the descendant holds.
    assert forking.process.pid != first


def test_a_child_that_ignores_sigterm_is_killed(child, home, monkeypatch):
    monkeypatch.setattr("lantern.supervisor.STOP_SECONDS", 0.5)
    deaf = child("import signal, time; signal.signal(15, signal.SIG_IGN); print('deaf'); time.sleep(600)")
    deaf.start()
    wait_for(deaf.log.path.read_text)
    stop_children(home)
    assert deaf.process.wait(10) == -9


def test_a_stranger_with_the_pid_of_a_dead_child_is_left_alone(child, tmp_path):
    stranger = child("import time; time.sleep(600)")
    stranger.start()
    stale = ProcessLock(tmp_path / "stale")
    stale.path.write_text(str(stranger.process.pid))
    stale.send(9)
    stranger.process.terminate()
    assert stranger.process.wait(10) == -15


def test_a_full_log_keeps_only_its_end_and_can_still_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 4)
    log = logs.Log(tmp_path / "web.log")
    with log.open() as writer:
        for chunk in (b"123456", b"abcdef", b"new"):
            writer.write(chunk)
            writer.flush()
            log.cap()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "web.log": "new",
        "web.log.1": "cdef",
    }


def test_a_child_is_killed_once_it_stops_beating_and_not_before(home, monkeypatch, capsys):
    monkeypatch.setattr(heartbeat, "hung_after", lambda: 1000)
    pulse = heartbeat.Heartbeat(home.locks / "heartbeat")
    monkeypatch.setenv(heartbeat.VARIABLE, str(pulse.path))
    sleeper = Child(home, "child", ["sleep", "600"], heartbeat=pulse)
    sleeper.start()
    heartbeat.beat(stuck_for=900)
    assert sleeper.alive()
    assert capsys.readouterr().err == ""
    heartbeat.beat(stuck_for=1100)
    wait_for(lambda: not sleeper.alive())
    assert (sleeper.process.returncode, capsys.readouterr().err.count("has hung")) == (-9, 1)
