import os
import signal
import stat
from contextlib import ExitStack

import dj_database_url
import psycopg
import pytest

from lantern import postgres
from lantern.console import LaunchError
from lantern.home import SOCKET_NAME, Home
from tests.stack import wait_for


def connect(home):
    """By way of the parser that the settings use."""
    found = dj_database_url.parse(home.database_url())
    return psycopg.connect(
        host=found["HOST"], port=found["PORT"], user=found["USER"], dbname=found["NAME"], autocommit=True
    )


def ask(home, query):
    with connect(home) as connection:
        cursor = connection.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


@pytest.mark.usefixtures("home")
@pytest.mark.parametrize("folder", ["A b", "100%2F, it's é", "/".join(["a long name" * 10] * 4)], ids=len)
def test_any_path_below_a_private_folder_works_and_stays_private(tmp_path, folder):
    tmp_path.chmod(0o700)
    home = Home(tmp_path / folder)
    with postgres.running(home):
        assert ask(home, "SELECT upper('é')") == "É"
        assert ask(home, "SHOW server_encoding") == "UTF8"
        assert ask(home, "SHOW listen_addresses") == ""
        for path in (tmp_path, home.root, home.cluster, home.cluster / SOCKET_NAME):
            assert stat.S_IMODE(path.stat().st_mode) == 0o700


def test_the_demo_is_another_database_in_the_same_cluster(home):
    demo = Home(home.root, demo=True)
    with postgres.running(home), postgres.running(demo):
        ask(demo, "CREATE TABLE account ()")
        assert ask(home, "SELECT to_regclass('account')") is None


def test_the_last_command_to_leave_stops_the_cluster(home):
    with ExitStack() as first:
        cluster = first.enter_context(postgres.running(home))
        with postgres.running(home):
            first.close()
            assert ask(home, "SELECT 1") == 1
    assert not cluster.server.alive()


def test_no_row_statement_or_parameter_reaches_the_log(home):
    with postgres.running(home) as cluster, connect(home) as connection:
        connection.execute("CREATE TABLE post (text text UNIQUE CHECK (length(text) < 9))")
        for statement, parameters in [
            ("INSERT INTO post VALUES (%s)", ["marker, too long"]),
            ("INSERT INTO post VALUES ('marker'), ('marker')", None),
            ("SELECT 'marker'::int", None),
            ("SELECT %s::int", ["marker"]),
            ("marker", None),
        ]:
            with pytest.raises(psycopg.Error, match="marker"):
                connection.execute(statement, parameters)
        # The server also reports what a backend was running when it crashed.
        connection.execute("SELECT 'marker'")
        os.kill(connection.info.backend_pid, signal.SIGKILL)
        wait_for(lambda: cluster.log.path.read_text().count("ready to accept") == 2)
    assert "marker" not in cluster.log.path.read_text()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_server_starts_again_with_its_data(home, number):
    with postgres.running(home) as cluster, connect(home) as held_open:
        held_open.execute("CREATE TABLE post AS SELECT 'kept' AS text")
        cluster.server.send(number)
        wait_for(lambda: not cluster.alive())
        cluster.start()
        assert ask(home, "SELECT text FROM post") == "kept"


def test_an_interrupted_creation_starts_over(home):
    (home.cluster / "draft" / "base").mkdir(parents=True)
    with postgres.running(home):
        assert ask(home, "SELECT 1") == 1


def test_a_server_that_cannot_start_says_why(home):
    with postgres.running(home) as cluster:
        pass
    (cluster.data / "postgresql.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(LaunchError, match="no_such_setting"), postgres.running(home):
        pass
