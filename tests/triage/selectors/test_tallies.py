import threading
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import decide, post, screen
from triage.actions import clinic, consent, decisions, intake, retention
from triage.actions.tallies import fold
from triage.errors import Refused
from triage.models import Case, Concern, Decision, Escalation, Outcome, Post, Score, Site, Via
from triage.models.tallies import Measure, Tally, TallyChange
from triage.selectors.dashboard import agreement, backlog, tallies, themes, waits
from triage.selectors.dashboard.scope import PERIODS, Scope

START = datetime(2027, 3, 10, 12, 7, tzinfo=UTC)
TEXTS = ["SEVERE panic", "MODERATE I lost my job", "LOW panic lost my job", "DISTRESS", "FOREIGN", "fine"]
DEEDS = ["post"] * 3 + ["edit", "read", "respond", "escalate", "take", "reopen", "delete", "erase", "fold"]


@pytest.fixture(autouse=True)
def nobody_is_picked_for_review(db):
    Site.objects.update_or_create(pk=1, defaults={"review_percent": 0})


@given(st.integers(0, 10**5), st.integers(0, 10**5))
def test_runs_of_tallies_cover_a_stretch_exactly_once(start, length):
    steps = Counter()
    for span, first, end in tallies.runs(start, start + length):
        assert first % span == end % span == 0
        assert abs(end - first) <= 6 * span
        steps.update({first: 1})
        steps.subtract({end: 1})
    steps.subtract({start: 1})
    steps.update({start + length: 1})
    assert not any(steps.values())


def recount(scope):
    """The dashboard's figures, from the rows themselves."""
    ends = [*scope.starts[1:], tallies.END]
    posts = Post.objects.filter(created_at__gte=scope.starts[0])
    found = {each: list(Score.objects.filter(revision__post=each)) for each in posts}
    urgent = [p for p, scores in found.items() if {s.level for s in scores} & {"moderate", "severe"}]
    anxious = [p for p, scores in found.items() if any(s.topics for s in scores)]
    concerns, cases = list(Concern.objects.all()), list(Case.objects.all())
    recent = [c for c in concerns if c.since >= scope.starts[0]]
    return {
        "posts": len(found),
        "urgent": Counter(timezone.localtime(p.created_at).hour for p in urgent),
        "anxiety": [
            sum(a <= p.created_at < b for p in anxious) for a, b in zip(scope.starts, ends, strict=True)
        ],
        "open": [sum(c.opened_at < end <= (c.closed_at or end) for c in cases) for end in ends],
        "unread": [sum(c.since < end <= (c.read_at or end) for c in concerns) for end in ends],
        "now": (sum(c.state == "queued" for c in cases), sum(c.overdue for c in cases)),
        "waits": len(recent),
        "missed": sum(bool(c.deadline) and (c.read_at or scope.now) > c.deadline for c in recent),
        "acknowledged": Escalation.objects.filter(
            at__gte=scope.starts[0], acknowledged_at__isnull=False
        ).count(),
    }


def figures(scope):
    hours, lines, now = themes.by_hour(scope), backlog.over_time(scope), backlog.now(scope)
    reads, ended = waits.to_first_read(scope), tallies.sums(Measure.ESCALATIONS, scope.forums, scope.whole)
    return {
        "posts": sum(map(sum, hours.values())),
        "urgent": +Counter(dict(enumerate(hours["Moderate or severe"]))),
        "anxiety": themes.topics(scope).get("anxiety", [0] * len(scope.starts)),
        "open": lines["Open cases"],
        "unread": lines["Unread posts"],
        "now": (now["queued"], now["overdue"]),
        "waits": sum(row.count for row in reads),
        "missed": sum(row.missed for row in reads),
        "acknowledged": sum(each.many for each in ended if " t " in each.key),
    }


def test_the_figures_match_a_recount_whatever_happens_and_erasure_leaves_only_the_number_of_scores(
    forum, moderator, clinician, admin, time_machine
):
    def do(deed, member, text):
        case = Case.objects.open().filter(member__external_id=member).first()
        latest = Post.objects.filter(member__external_id=member).last()
        if deed == "post":
            post(forum, text, member)
        elif deed == "edit" and latest:
            post(forum, text, member, id=latest.external_id, edited_at=timezone.now())
        elif deed == "delete" and latest:
            intake.delete_post(forum=forum, post_id=latest.external_id)
        elif deed == "read" and case:
            screen(case, clinician)
        elif deed in ("respond", "escalate") and case:
            decide(case, moderator, Outcome.RESPONDED if deed == "respond" else Outcome.ESCALATE, note="Why")
        elif deed == "take" and case:
            clinic.take_case(case=case, user=clinician)
        elif deed == "reopen" and (decision := Decision.objects.last()):
            decisions.reopen(decision=decision, user=moderator)
        elif deed == "erase" and latest and not case:
            consent.withdraw(forum=forum, member_id=member, via=Via.FORUM)
        elif deed == "fold":
            fold()

    pauses = st.sampled_from([1, 20, 900, 9000])
    step = st.tuples(st.sampled_from(DEEDS), st.sampled_from("ab"), st.sampled_from(TEXTS), pauses)

    @settings(max_examples=12)
    @given(st.lists(step, min_size=14, max_size=14), st.sampled_from(["America/New_York", "Asia/Kathmandu"]))
    def check(steps, zone):
        time_machine.move_to(START, tick=False)
        with transaction.atomic(), timezone.override(zone):
            for *deed, minutes in steps:
                with suppress(Refused):
                    do(*deed)
                time_machine.shift(timedelta(minutes=minutes, seconds=1))
            for period in ("day", "quarter"):
                scope = Scope.of(admin, PERIODS[period])
                assert figures(scope) == recount(scope)
            forum.members.all().delete()
            fold()
            assert set(Tally.objects.values_list("measure", flat=True)) <= {Measure.SCORES}
            transaction.set_rollback(True)

    check()


def test_folding_changes_no_figure(forum, moderator, admin):
    for text in TEXTS[:-1]:
        decide(post(forum, text, text), moderator, Outcome.RESPONDED)
    scope = Scope.of(admin, PERIODS["year"])
    before = figures(scope), agreement.with_the_model(scope)
    assert not fold()
    assert not TallyChange.objects.exists()
    assert (figures(scope), agreement.with_the_model(scope)) == before


def test_retention_takes_back_what_the_model_found_but_not_that_it_scored(forum, admin, wait):
    post(forum, "panic")
    Site.objects.update(retention_days=7)
    wait(days=8)
    retention.apply_retention()
    scope = Scope.of(admin, PERIODS["month"])
    assert themes.topics(scope) == {}
    assert tallies.scores(scope.forums, scope.whole) == {("en", "none", True, False): [1]}


def test_percentiles_of_many_waits_are_within_a_twentieth(forum, admin):
    case, now = post(forum, "LOW"), timezone.now()
    Concern.objects.all().delete()
    lengths = [timedelta(minutes=1.01**n) for n in range(1200)]
    Concern.objects.bulk_create(
        Concern(case=case, why="distress", since=now - length, read_at=now if n % 2 else None)
        for n, length in enumerate(lengths)
    )
    [row] = waits.to_first_read(Scope.of(admin, PERIODS["year"]))
    assert (row.count, row.waiting) == (1200, 600)
    assert row.median.length / lengths[599] == pytest.approx(1, abs=0.05)
    assert row.ninetieth.length / lengths[1079] == pytest.approx(1, abs=0.05)


def test_a_writer_waits_neither_for_another_nor_for_the_fold(transactional_db, forum, admin):
    def elsewhere():
        post(forum, "SEVERE panic", "birch")
        fold()
        connection.close()

    post(forum, "SEVERE panic", "cedar")
    with transaction.atomic():
        post(forum, "SEVERE panic", "cedar")
        other = threading.Thread(target=elsewhere)
        other.start()
        other.join(60)
        assert not other.is_alive()
    assert sum(themes.topics(Scope.of(admin, PERIODS["day"]))["anxiety"]) == 3
