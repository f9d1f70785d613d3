import json

import pytest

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
