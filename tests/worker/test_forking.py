"""CUDA does not survive a fork. Only a model's library can start it, so none may be loaded before one."""

import os
import subprocess
import sys

import pytest
from django.conf import settings
from django.db import connection

from lantern import services
from lantern.home import SOURCE
from tests.factories import grant, send
from tests.stack import wait_for
from triage import jobs
from triage.models import Pulse, Score
from worker.standby import GRACE_SECONDS

WORKER = """
import os, sys
def report():
    print("fork with", sorted({"torch", "onnxruntime"} & sys.modules.keys()), flush=True)
os.register_at_fork(before=report)
from celery.__main__ import main
main()
"""


def test_the_launcher_and_the_default_use_no_pool_that_forks():
    assert {settings.CELERY_WORKER_POOL, *(pool[1] for pool in services.POOLS.values())} == {
        "solo",
        "threads",
    }


@pytest.mark.django_db(transaction=True)
def test_with_a_pool_that_forks_the_model_is_loaded_only_in_the_children(forum, tmp_path):
    for message in settings.HOME.broker.glob("*.msg"):
        message.unlink()
    server = settings.HOME.database_url().rpartition("/")[0]
    environment = os.environ | {"DATABASE_URL": f"{server}/{connection.settings_dict['NAME']}"}
    # Celery takes `prefork` to mean the configured pool. This is its other name.
    pool = [
        "--pool=processes",
        "--concurrency=1",
        "--max-tasks-per-child=1",
        "--without-mingle",
        "--without-gossip",
    ]
    output = tmp_path / "output"
    with output.open("w") as file:
        command = [sys.executable, "-c", WORKER, "-A", "worker", "worker", "-Q", "scoring", *pool]
        worker = subprocess.Popen(command, env=environment, cwd=SOURCE, stdout=file, stderr=file)
    try:
        wait_for(lambda: "fork with" in output.read_text(), 240)
        # Long enough for the parent to run the job itself, as a worker with any other pool does.
        with pytest.raises(subprocess.TimeoutExpired):
            worker.wait(GRACE_SECONDS + 1)
        assert not Pulse.objects.filter(job=jobs.SCORE.name).exists()
        grant(forum)
        send(forum, "We had soup for lunch and then took the dog for a walk.")
        wait_for(lambda: Score.objects.exists() and output.read_text().count("fork with") > 1, 240)
    finally:
        worker.terminate()
        worker.wait(60)
    assert output.read_text().count("fork with") == output.read_text().count("fork with []")
