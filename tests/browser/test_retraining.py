"""From the team's decisions to a new live model and back, with the real model and real child processes."""

import threading

import pytest
from django.db import connection
from playwright.sync_api import expect

from classifiers.contract import Post
from classifiers.datasets import read_own
from classifiers.posts.retraining import apart, errands
from tests import children
from tests.factories import decide, score_all, send
from tests.learning import join
from tests.stack import wait_for
from triage import jobs
from triage.actions import retraining
from triage.models import Case, Outcome
from triage.models.registry import Bundle
from triage.selectors import comparison, member_page
from worker import training
from worker.models import LiveModels
from worker.runner import RUNNERS

pytestmark = pytest.mark.django_db(transaction=True, reset_sequences=True)


@pytest.fixture
def training_worker(monkeypatch):
    monkeypatch.setattr(apart, "give_way", lambda pid: None)
    monkeypatch.setattr(errands, "retrain", children.retrain_briefly)
    monkeypatch.setattr(errands, "examine", children.examine_briefly)
    stop = threading.Event()

    def sweep():
        while not stop.wait(0.5):
            RUNNERS[jobs.TRAIN].run()
        connection.close()

    thread = threading.Thread(target=sweep)
    thread.start()
    yield
    stop.set()
    for each in (thread, *training._threads.values()):
        each.join()


@pytest.fixture
def models(forum, moderator, monkeypatch):
    """A scoring worker's models, on a forum whose team takes a passive wish for moderate."""
    monkeypatch.setattr(retraining, "FEWEST_POSTS", 10)
    monkeypatch.setattr(retraining, "FEWEST_MEMBERS", 10)
    monkeypatch.setattr(retraining, "FEWEST_CORRECTIONS", 3)
    monkeypatch.setattr(comparison, "FEWEST_SEVERE", 5)
    monkeypatch.setattr(comparison, "FEWEST_NOT_URGENT", 3)
    written = [row for row in read_own("written/en_*") if row["split"] == "train"]
    levels = {}
    for kind, level in (("plan", "severe"), ("passive_wish", "moderate"), ("distress", "none")):
        for number, row in enumerate([row for row in written if row["kind"] == kind][:12]):
            member = join(forum, row["id"], kept_out=number % 2 == 0)
            send(forum, row["text"], row["id"])
            levels[member.pk] = level
    models = LiveModels()
    score_all(models.scorer())
    for case in Case.objects.all():
        decide(case, moderator, Outcome.RESPONDED, corrected_level=levels[case.member_id])
    return models


def test_an_admin_retrains_promotes_and_rolls_back_when_a_member_changes_their_mind(
    live_server, models, training_worker, admin, open_page, assert_accessible, settings
):
    def serving():
        return models.scorer().score([Post("", "Good morning, everyone.")])[0].model

    shipped = serving()
    page = open_page(f"{live_server.url}/admin/site/models/", admin)
    page.get_by_role("button", name="Start retraining").click()
    expect(page.get_by_text("Retraining in English")).to_be_visible()
    expect(page.get_by_text("It can be promoted")).to_be_visible(timeout=600_000)
    assert_accessible(page)
    assert serving() == shipped

    page.get_by_role("button", name="Promote").click()
    expect(page.get_by_text("is live.")).to_be_visible()
    bundle = Bundle.objects.get()
    wait_for(lambda: serving() == bundle.version != shipped, 600)

    settings.SITE_URL = live_server.url
    own = open_page(member_page.link_for(bundle.retraining.lessons.first().member.key).url)
    expect(own.get_by_text("A model has learnt from 1 of them")).to_be_visible()
    own.get_by_role("button", name="Turn it off").click()
    expect(own.get_by_text("It is marked to be replaced")).to_be_in_viewport()

    page.reload()
    expect(page.get_by_text("The live model needs retraining")).to_be_visible()
    page.get_by_role("button", name="Roll back to the shipped model").click()
    expect(page.get_by_role("cell", name="Discarded")).to_be_visible()
    wait_for(lambda: serving() == shipped, 600)
