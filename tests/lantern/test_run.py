"""The real launcher, with real workers. Starting it takes seconds, so these tests share one."""

import json
import os
import signal
import socket
import subprocess

import pytest

from lantern import postgres, services
from lantern.home import SOURCE
from tests.stack import Stack, wait_for

CHILDREN = ("web", *services.BACKGROUND)


@pytest.fixture(scope="module")
def stack():
    with Stack(folder="a long folder name/" * 8) as stack:
        yield stack


def running(stack):
    return [name for name in (*CHILDREN, "postgres") if stack.child(name).alive()]


def refusal(env, *arguments):
    done = subprocess.run(
        [SOURCE / "scripts/run", *arguments], env=env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_the_output_ends_with_the_address_and_the_first_admins_link(stack):
    ending = stack.output.partition(f"Lantern is running at {stack.url}")[2]
    assert f"{stack.url}/" in ending
    assert stack.passwords == {}


def test_manage_py_reaches_the_served_database_and_leaves_it_running(stack):
    assert json.loads(stack.manage("queue_list", "--json")) == []
    assert stack.healthy()


def test_a_second_run_on_the_same_home_is_refused_and_changes_nothing(stack):
    assert f"as process {stack.process.pid}" in refusal(stack.env, "--demo", "--port", "0")
    assert not stack.home.demo
    assert running(stack) == [*CHILDREN, "postgres"]


def test_a_taken_port_is_refused(stack, tmp_path):
    port = stack.home.port
    assert f"Cannot use port {port}" in refusal(
        stack.env | {"LANTERN_HOME": str(tmp_path)}, "--port", str(port)
    )


def test_no_address_reaches_a_log(stack):
    for line in (b"GET /marker HTTP/1.1", b"GET /marker"):
        with socket.create_connection(("127.0.0.1", stack.home.port)) as client:
            client.sendall(line + b"\r\nHost: localhost\r\n\r\n")
            assert client.recv(12) in (b"HTTP/1.1 404", b"HTTP/1.1 400")
    assert [log.name for log in stack.home.logs.iterdir() if "marker" in log.read_text()] == []


@pytest.mark.parametrize("name", ["web", "timers", "postgres"])
def test_a_killed_process_is_reported_and_restarted(stack, name):
    child = stack.child(name)
    killed = child.pid()
    os.kill(killed, signal.SIGKILL)
    wait_for(lambda: child.pid() != killed and child.alive() and stack.healthy())
    assert f"{name} stopped" in stack.output


@pytest.mark.parametrize("also", [(), (*CHILDREN, "postgres")], ids=["the launcher", "everything"])
def test_the_next_start_is_clean_after_kill_9_of(stack, also):
    stack.process.kill()
    stack.process.wait()
    for name in also:
        stack.child(name).send(signal.SIGKILL)
    stack.start(stack.home.port)
    assert running(stack) == [*CHILDREN, "postgres"]
    assert "stopped" not in stack.output


def test_ctrl_c_stops_everything_even_when_pressed_twice(stack):
    stack.process.send_signal(signal.SIGINT)
    wait_for(lambda: "Stopping" in stack.output)
    stack.process.send_signal(signal.SIGINT)
    assert stack.process.wait(60) == 0
    assert running(stack) == []
    assert "Traceback" not in stack.output


def test_an_operators_database_is_used_and_never_gets_demo_accounts(home):
    with postgres.running(home), Stack(env={"DATABASE_URL": home.database_url()}) as stack:
        assert not stack.home.cluster.exists()
        stack.stop()
        assert (stack.process.returncode, running(stack)) == (0, [])
        assert "demo" in refusal(stack.env, "--demo", "--port", "0")
        assert not stack.home.demo
