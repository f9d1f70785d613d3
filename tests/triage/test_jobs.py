import subprocess
import sys

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from lantern.home import SOURCE
from triage import jobs


@pytest.fixture
def wake(db, django_capture_on_commit_callbacks):
    """Wakes the scorer, and returns how many of its messages are waiting."""
    for message in settings.HOME.broker.glob("*.msg"):
        message.unlink()

    def send():
        with django_capture_on_commit_callbacks(execute=True):
            jobs.wake(jobs.SCORE)
        return len(list(settings.HOME.broker.glob("*.scoring.msg")))

    return send


def test_one_wake_up_is_outstanding_until_a_worker_takes_it(wake):
    assert [wake(), wake()] == [1, 1]
    jobs.woke(jobs.SCORE)
    assert wake() == 2


def test_a_lost_wake_up_is_sent_again(wake, wait):
    wake()
    wait(seconds=16)
    assert wake() == 2


def test_every_job_has_a_task():
    from worker.celery import app

    app.loader.import_default_modules()
    assert {job.name for job in jobs.JOBS} <= set(app.tasks)


def test_a_web_process_loads_no_model_library():
    code = "import sys, triage.wsgi, triage.urls; print({'torch', 'onnxruntime'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=SOURCE, capture_output=True, text=True).stdout
        == "set()\n"
    )


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


@pytest.mark.django_db(transaction=True)
def test_waking_does_not_raise_with_the_database_down(monkeypatch, tmp_path, caplog):
    connection.close()
    monkeypatch.setitem(connection.settings_dict, "HOST", str(tmp_path))
    jobs.wake(jobs.SCORE)
    assert "Could not wake score" in caplog.text
