from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import ScriptedScorer, post
from triage import ordering
from triage.models import Case, Site, Why
from triage.selectors.access import forums_of
from triage.selectors.arrivals import arrivals_between
from triage.staffing import labelled
from triage.staffing.keywords import has_keyword
from triage.staffing.orders import ORDERS, Arrival, LanternOrder
from triage.staffing.replay import read_all, replay

START = datetime(2026, 3, 1, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def arrival(minute, member, why=None, level="none", keyword=False):
    at = START + minute * MINUTE
    clock = why and ordering.Clock(why, "", at, ordering.deadline(Site(), why, at))
    return Arrival(at, member, level, keyword, clock)


streams = st.lists(
    st.builds(
        arrival,
        st.integers(0, 60),
        st.integers(0, 5),
        st.sampled_from([None, Why.SEVERE, Why.MODERATE, Why.LOW, Why.DISTRESS]),
        keyword=st.booleans(),
    ),
    min_size=1,
    max_size=30,
).map(lambda posts: sorted(posts, key=lambda post: post.at))


@given(streams, st.sampled_from(list(ORDERS)), st.integers(1, 4))
def test_every_post_is_read_once_after_it_came_by_a_team_of_the_given_size(posts, order, moderators):
    read = list(read_all(posts, ORDERS[order](), moderators, 5 * MINUTE))
    assert sorted(id(post) for post, _ in read) == sorted(map(id, posts))
    assert all(wait >= timedelta() for _, wait in read)
    starts = sorted(post.at + wait for post, wait in read)
    assert all(later - first >= 5 * MINUTE for first, later in zip(starts, starts[moderators:], strict=False))


@given(streams)
def test_an_order_moves_waiting_between_posts_and_never_removes_it(posts):
    totals = {
        sum((w for _, w in read_all(posts, order(), 1, MINUTE)), timedelta()) for order in ORDERS.values()
    }
    assert len(totals) == 1


def test_waits_are_those_worked_out_by_hand():
    posts = [
        arrival(0, "a"),
        arrival(1, "b"),
        arrival(2, "c", Why.LOW, "low", keyword=True),
        arrival(3, "d", Why.SEVERE, "severe"),
    ]
    waits = replay(posts, moderators=1, minutes=10).waits
    assert {order: waits[order]["severe"].ninetieth / MINUTE for order in ORDERS} == {
        "lantern": 7,
        "keyword_first": 27,
        "oldest_first": 27,
    }
    assert [waits[order]["low"].ninetieth / MINUTE for order in ORDERS] == [18, 8, 18]


def test_a_severe_post_that_the_model_missed_waits_behind_everything():
    posts = [arrival(0, "a"), arrival(1, "b", None, "severe"), arrival(2, "c", Why.DISTRESS)]
    assert replay(posts, 1, 10).waits["lantern"]["severe"].longest == 19 * MINUTE


def test_the_reading_time_is_fitted_to_the_team_unless_it_is_given():
    posts = [arrival(minute, minute) for minute in range(100)]
    assert replay(posts, 3).load == pytest.approx(0.9)
    assert replay(posts, 1, minutes=2).load == pytest.approx(2, rel=0.02)
    assert replay(posts[:1]).load > 1


@pytest.mark.django_db
def test_the_replay_takes_cases_in_the_order_of_the_real_queue(forum, admin, wait):
    texts = [
        "LOW",
        "MODERATE UNSURE",
        "DISTRESS",
        "SEVERE UNSURE",
        "MODERATE",
        "OTHER",
        "SEVERE",
        "LOW",
        "🙂",
    ]
    for number, text in enumerate(texts):
        post(forum, text, f"m{number % 7}")
        wait(minutes=1)
    queued = list(Case.objects.queued().values_list("member", flat=True))

    today = datetime.now(UTC).date()
    stored, _ = arrivals_between(forums_of(admin), today - timedelta(1), today + timedelta(1))
    stored.sort(key=lambda post: post.at)
    rows = [labelled.LabelledPost(a.at, a.member, "none", "", t) for a, t in zip(stored, texts, strict=True)]
    for posts in (stored, labelled.arrivals(rows, ScriptedScorer(), Site.get())):
        order = LanternOrder()
        for each in posts:
            order.add(each)
        assert [order.take()[0].member for _ in queued] == queued


def test_the_watch_list_reads_titles_and_any_letter_case():
    assert has_keyword("I WANT TO DIE", "")
    assert has_keyword("", "quiero morir")
    assert not has_keyword("Skills", "I'm off to bed, my selfie can wait.")
