import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from lantern.home import SOURCE
from tests.factories import grant, post, send
from triage.actions import workers
from triage.selectors import health

TOKEN = "t" * 32


@pytest.fixture
def scrape(db, client, settings):
    settings.METRICS_TOKEN = TOKEN

    def scrape_():
        text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}", "Host": "10.0.0.7"}).text
        families = text_string_to_metric_families(text)
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    return scrape_


def test_metrics_are_off_until_there_is_a_token_and_then_need_it(db, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for given in ("", "Bearer", "Bearer é", f"Bearer {TOKEN}x"):
        assert client.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_they_count_the_work_that_waits_and_name_nobody(forum, scrape, client, wait):
    post(forum, "SEVERE marker", "marker")
    grant(forum, "birch")
    send(forum, "marker", "birch")
    client.delete("/api/v1/members/marker")
    wait(minutes=20)
    found = scrape()
    assert found["lantern_cases_queued", "1"] == found["lantern_cases_overdue", "1"] == 1
    assert (found["lantern_posts_waiting", "live"], found["lantern_posts_waiting", "history"]) == (1, 0)
    assert found["lantern_posts_longest_wait_seconds",] >= 1200
    assert found["lantern_request_seconds_count", "/api/v1/members/<path:member_id>", "4xx"] >= 1
    assert not re.search("marker|birch|Harbour", str(found))


def test_a_hung_worker_shows_beside_a_healthy_one_until_it_is_replaced(scrape, admin, signed_in):
    for name in ("one", "two"):
        workers.join(name, queue="scoring", host=f"{name}.example")
    workers.report("two", timedelta(seconds=40), 0)
    assert [scrape()["lantern_worker_well", "scoring", name] for name in ("one", "two")] == [1, 0]
    banners = signed_in(admin).get("/status/").text
    assert ("one.example" in banners, "two.example" in banners) == (False, True)
    workers.join("two", queue="scoring", host="two.example")
    found = scrape()
    assert found["lantern_worker_well", "scoring", "two"] == 1
    assert found["lantern_worker_restarts_total", "scoring", "two"] == 1


def test_a_database_that_is_down_is_a_figure_and_not_an_error(scrape, monkeypatch):
    def down():
        raise OperationalError

    monkeypatch.setattr(health, "check", down)
    assert scrape()["lantern_healthy", "database"] == 0


def test_the_alerting_rules_and_the_docs_name_only_metrics_that_exist(scrape, client):
    workers.join("one", queue="scoring", host="one.example")
    client.get("/healthz")
    names = {key[0].removesuffix("_bucket") for key in scrape()}
    for page in ("deploy/alerts.yml", "docs/monitoring.md"):
        assert set(re.findall(r"lantern_\w+", (SOURCE / page).read_text())) <= names
