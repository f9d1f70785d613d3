from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.factories import decide, make_user, post, screen
from triage.actions import clinic, decisions
from triage.models import Outcome, Role
from triage.selectors.dashboard import agreement, backlog, themes, waits
from triage.selectors.dashboard.scope import PERIODS, Scope


@pytest.fixture(autouse=True)
def wait(time_machine):
    time_machine.move_to(datetime(2027, 3, 10, 12, tzinfo=UTC), tick=False)
    return lambda **length: time_machine.shift(timedelta(**length))


@pytest.fixture
def week(admin):
    return lambda user=admin, forum=None: Scope.of(user, PERIODS["week"], forum)


def figures(row):
    return row.label, str(row.median), str(row.ninetieth), row.percent_on_target


def test_first_reads_are_summed_up_by_level(forum, moderator, week, wait):
    cases = [post(forum, "SEVERE UNSURE", f"m{number}") for number in range(10)]
    low = post(forum, "LOW", "lo")
    for case in cases:
        wait(minutes=2)
        screen(case, moderator)
    screen(low, moderator)
    assert [figures(row) for row in waits.to_first_read(week())] == [
        ("Severe", "10 min 0 s", "18 min 0 s", 70),
        ("Low", "20 min 0 s", "20 min 0 s", 100),
    ]


def test_posts_unread_past_their_target_are_missed_and_lengthen_the_figures(forum, moderator, week, wait):
    cases = [post(forum, "SEVERE", f"m{number}") for number in range(4)]
    wait(minutes=1)
    screen(cases[0], moderator)
    wait(hours=3)
    [row] = waits.to_first_read(week())
    assert figures(row) == ("Severe", "3 h 1 min or more", "3 h 1 min or more", 25)
    assert (row.missed, row.waiting) == (3, 3)


def test_a_burst_of_new_posts_does_not_make_a_slow_team_look_quick(forum, moderator, week, wait):
    case = post(forum, "SEVERE")
    wait(hours=1)
    screen(case, moderator)
    for number in range(10):
        post(forum, "SEVERE", f"m{number}")
    assert figures(*waits.to_first_read(week())) == ("Severe", "1 h 0 min or more", "1 h 0 min or more", 0)


def test_one_quick_read_does_not_hide_posts_that_are_waiting_within_target(forum, moderator, week, wait):
    cases = [post(forum, "LOW", f"m{number}") for number in range(3)]
    screen(cases[0], moderator)
    wait(hours=20)
    assert str(waits.to_first_read(week())[0].median) == "20 h 0 min or more"


def test_distress_has_no_target_to_miss(forum, week, wait):
    post(forum, "DISTRESS")
    wait(days=3)
    [row] = waits.to_first_read(week())
    assert (row.percent_on_target, row.missed, row.waiting) == (None, 0, 1)


def test_unacknowledged_escalations_are_missed_unless_taken_back_in_time(
    forum, moderator, clinician, week, wait
):
    taken, back_in_time, back_late, _ignored = (
        decide(post(forum, "SEVERE", name), moderator, Outcome.ESCALATE, note="Please look")
        for name in "abcd"
    )
    wait(minutes=2)
    clinic.take_case(case=taken.case, user=clinician)
    decisions.reopen(decision=back_in_time, user=moderator)
    wait(minutes=8)
    decisions.reopen(decision=back_late, user=moderator)
    wait(minutes=20)
    [row] = waits.to_acknowledgement(week())
    assert figures(row) == ("Severe", "10 min 0 s or more", "30 min 0 s or more", 33)
    assert (row.count, row.missed, row.waiting) == (3, 2, 1)


def test_the_backlog_carries_over_from_before_the_period(forum, moderator, week, wait):
    post(forum, "LOW", "never read")
    decide(post(forum, "LOW", "long closed"), moderator, Outcome.RESPONDED)
    wait(days=10)
    case = post(forum, "SEVERE")
    wait(days=1)
    screen(case, moderator)
    wait(days=1)
    decide(case, moderator, Outcome.RESPONDED)
    assert backlog.over_time(week()) == {
        "Open cases": [1, 1, 1, 1, 2, 2, 1],
        "Unread posts": [1, 1, 1, 1, 2, 1, 1],
        "Unread and urgent": [0, 0, 0, 0, 1, 0, 0],
    }
    now = backlog.now(week())
    assert (now["queued"], now["overdue"], now["severe"]) == (1, 1, 0)


def test_an_edited_post_counts_once_on_the_day_it_was_written(forum, week):
    yesterday = timezone.now() - timedelta(days=1)
    post(forum, "SEVERE panic, lost my job, lost my job", id="one", created_at=yesterday)
    post(forum, "panic, I lost my job", id="one", created_at=yesterday, edited_at=timezone.now())
    post(forum, "lost my job")
    post(forum, "panic", created_at=timezone.now() - timedelta(days=20))
    assert themes.stressors(week()) == {"work": [0, 0, 0, 0, 0, 1, 1]}
    assert themes.topics(week()) == {"anxiety": [0, 0, 0, 0, 0, 1, 0]}
    with timezone.override("Asia/Tokyo"):
        hours = themes.by_hour(week())
    assert {name: (counts[21], sum(counts)) for name, counts in hours.items()} == {
        "Moderate or severe": (1, 1),
        "Other posts": (1, 1),
    }


def test_days_start_at_the_viewers_midnight_when_the_clocks_change(week, wait):
    wait(days=6)
    with timezone.override("America/New_York"):
        assert [start.astimezone(UTC).hour for start in week().starts] == [5, 5, 5, 5, 5, 4, 4]


def test_agreement_counts_first_judgements_and_no_passes(forum, moderator, colleague, week):
    decide(post(forum, "LOW", "a"), moderator, Outcome.ESCALATE, corrected_level="severe", note="Worse")
    decide(post(forum, "LOW", "b"), moderator, Outcome.NO_ACTION, corrected_level="none")
    passed = post(forum, "LOW", "c")
    decide(passed, moderator, Outcome.PASS)
    decide(passed, colleague, Outcome.RESPONDED)
    raised_by_a_person = post(forum, "LOW", "d")
    decide(raised_by_a_person, moderator, Outcome.PASS, corrected_level="severe")
    decide(raised_by_a_person, colleague, Outcome.RESPONDED)
    decisions.reopen(decision=decide(post(forum, "LOW", "e"), moderator, Outcome.NO_ACTION), user=moderator)
    decide(post(forum, "FOREIGN", "f"), moderator, Outcome.NO_ACTION)
    assert agreement.with_the_model(week()) == [
        agreement.Agreement("low", kept=1, raised=1, lowered=1, no_action=1)
    ]


def test_every_figure_is_limited_to_the_admins_forums_or_the_chosen_one(forum, other_forum, moderator, week):
    decide(post(forum, "SEVERE panic lost my job"), moderator, Outcome.ESCALATE, note="Please look")
    lists = (waits.to_first_read, waits.to_acknowledgement, agreement.with_the_model)
    series = (backlog.over_time, themes.by_hour, themes.stressors, themes.topics)

    def anything(scope):
        drawn = [any(map(any, figure(scope).values())) for figure in series]
        return {*drawn, *(bool(figure(scope)) for figure in lists), any(backlog.now(scope).values())}

    assert anything(week(make_user("here", Role.ADMIN, forum))) == {True}
    assert anything(week(make_user("there", Role.ADMIN, other_forum))) == {False}
    assert anything(week(forum=other_forum)) == {False}
