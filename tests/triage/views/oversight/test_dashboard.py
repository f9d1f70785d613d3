import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import decide, make_user, post
from triage.models import Outcome, Role
from triage.selectors.dashboard.scope import PERIODS

DASHBOARD = "/admin/dashboard/"


def test_with_no_activity_every_section_says_so_and_draws_nothing(admin, signed_in):
    page = signed_in(admin).get(DASHBOARD).text
    assert page.count('class="empty"') == 8
    assert "data-chart" not in page


@pytest.mark.parametrize("period", PERIODS)
def test_the_figures_name_no_moderator_and_no_member(forum, admin, signed_in, period):
    moderator = make_user("marguerite", Role.MODERATOR, forum)
    decide(post(forum, "SEVERE panic lost my job", "rowan"), moderator, Outcome.ESCALATE, note="bullace")
    page = signed_in(admin).get(DASHBOARD, {"period": period}).text
    assert page.count("data-chart") == 6
    assert not any(word in page for word in ("marguerite", "rowan", "bullace"))


def test_the_number_of_queries_does_not_grow_with_the_forum(forum, moderator, admin, signed_in):
    client = signed_in(admin)
    client.get(DASHBOARD)
    counts = []
    for levels in (["LOW"], ["SEVERE", "MODERATE panic", "OTHER lost my job"]):
        for level in levels:
            decide(post(forum, level, level), moderator, Outcome.RESPONDED)
        with CaptureQueriesContext(connection) as queries:
            client.get(DASHBOARD)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_another_forum_or_an_unknown_period_is_refused(forum, other_forum, signed_in):
    client = signed_in(make_user("local", Role.ADMIN, forum))
    for query in ({"forum": other_forum.pk}, {"period": "decade"}):
        response = client.get(DASHBOARD, query)
        assert response.status_code == 400
        assert "Backlog" not in response.text
