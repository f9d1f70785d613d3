from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import grant, post, score_all, send
from tests.members import CountingModel, catch_up, link, write
from triage.actions import consent, histories, intake, links, retention
from triage.models import Case, Via
from triage.models.histories import DayTotal, Digest, Digested, Due, Signal
from triage.selectors.histories import past

DERIVED = (Digest, DayTotal, Digested, Signal)


def windows(*accounts):
    return [(window.posts, window.reads_as) for window in past(accounts).windows]


def counted(*accounts):
    return {mark: sum(counts) for mark, counts in past(accounts).timeline.counts.items()}


def test_the_signal_covers_30_days_and_six_months_and_ages_with_no_new_post(forum, wait):
    ash = write(forum, *[("MODERATE", 20)] * 3, *[("fine", 100)] * 5, ("SEVERE", 200))
    catch_up()
    assert windows(ash) == [(3, "urgent"), (8, "neither")]
    wait(days=11)
    assert past([ash]) is None
    assert catch_up().read == []
    assert windows(ash) == [(0, "too_few"), (8, "neither")]


def test_one_more_post_costs_the_same_for_a_member_with_5000(forum):
    def cost_of_one_more(member):
        write(forum, "one more", member=member)
        rows = []

        def count(execute, sql, values, many, context):
            result = execute(sql, values, many, context)
            rows.append(max(context["cursor"].rowcount, 0))
            return result

        with connection.execute_wrapper(count):
            read = catch_up().read
        return read, len(rows), sum(rows)

    write(forum, *["fine"] * 5, member="few")
    many = write(forum, *["fine"] * 5000, member="many")
    assert len(catch_up().read) == 5005
    cost = cost_of_one_more("many")
    assert cost == cost_of_one_more("few")
    assert cost[0] == ["one more"]
    assert windows(many)[0] == (5001, "neither")


def test_an_idle_worker_reads_no_post_or_score(forum):
    write(forum, "fine")
    catch_up()
    with CaptureQueriesContext(connection) as queries:
        catch_up()
    assert not [
        q for q in queries for table in ("post", "revision", "score") if f"triage_{table}" in q["sql"]
    ]


def test_posts_from_before_the_upgrade_are_covered_and_an_open_page_goes_first(forum, moderator, signed_in):
    ash, birch = (write(forum, ("LOW", 9), ("fine", 8), member=name) for name in ("ash", "birch"))
    Due.objects.all().delete()
    client, model = signed_in(moderator), CountingModel()
    assert "still going through" in client.get(f"/members/{ash.pk}/").text
    assert client.get(f"/members/{ash.pk}/past/").status_code == 204
    histories.start_sweep(model)
    histories.update_next(model)
    assert "Over time" in client.get(f"/members/{ash.pk}/past/").text
    assert past([birch]) is None
    catch_up(model)
    assert counted(birch) == {"level low": 1, "level none": 1}


def test_a_live_post_goes_before_another_member_s_import(forum):
    write(forum, ("imported", 50), member="birch")
    write(forum, "live")
    assert catch_up().read == ["live", "imported"]


def test_an_edit_replaces_what_was_worked_out_but_lowers_no_level(forum):
    post(forum, "LOW I lost my job, tears", id="0")
    ash = write(forum, "fine", "fine")
    catch_up()
    assert counted(ash) == {"level low": 1, "level none": 2, "stressor work": 1, "emotion sadness": 1}
    post(forum, "never mind", id="0")
    assert catch_up().read == ["never mind"]
    assert counted(ash) == {"level low": 1, "level none": 2}
    assert DayTotal.objects.get().sums[:2] == [3, [0, 0]]


@pytest.mark.parametrize("how", ["deletion", "retention"])
def test_an_erased_post_leaves_nothing_even_with_the_worker_stopped(admin, forum, other_forum, wait, how):
    ash = write(forum, ("MODERATE tears", 8))
    link(admin, ash, write(other_forum, member="ash_x"))
    catch_up()
    if how == "deletion":
        intake.delete_post(forum=forum, post_id="0")
    else:
        wait(days=366)
        retention.apply_retention()
    assert not any(table.objects.exists() for table in (Digest, DayTotal))
    assert not Signal.objects.filter(accounts__contains=[ash.pk]).exists()
    catch_up()
    assert windows(ash) == [(0, "too_few")] * 2


@pytest.mark.parametrize("text", ["fine", "SEVERE"])
def test_withdrawal_leaves_nothing_even_of_a_held_case(admin, forum, other_forum, text):
    link(admin, write(other_forum, "fine", member="ash_x"), write(forum, text))
    catch_up()
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    catch_up()
    assert not any(table.objects.exists() for table in (*DERIVED, Due))


def test_a_new_grant_brings_a_held_member_s_history_back(forum):
    ash = write(forum, "SEVERE")
    catch_up()
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    grant(forum)
    catch_up()
    assert counted(ash) == {"level severe": 1}


@pytest.mark.parametrize("during", ["digest", "signal"])
@pytest.mark.parametrize("what", ["deletion", "withdrawal"])
def test_what_is_erased_while_the_model_runs_is_not_written_back(forum, during, what):
    write(forum, *[("MODERATE", 8)] * 3)
    model = CountingModel()
    work = getattr(model, during)

    def erase_meanwhile(*arguments):
        if what == "deletion":
            intake.delete_post(forum=forum, post_id="0")
        else:
            consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
        return work(*arguments)

    setattr(model, during, erase_meanwhile)
    histories.update_next(model)
    assert Digest.objects.count() == (2 if what == "deletion" else 0)
    assert all(signal.windows[0]["posts"] == 2 for signal in Signal.objects.all())


def test_quoted_words_never_reach_the_member_model(forum):
    grant(forum, "birch")
    write(forum, "[quote=birch]tears[/quote] mine")
    assert [text.strip() for text in catch_up().read] == ["mine"]


def test_another_model_starts_afresh_and_the_old_one_s_work_is_not_shown(forum):
    ash = write(forum, *["LOW"] * 3)
    catch_up()
    model = CountingModel("another")
    model.reads = 2
    histories.start_sweep(model)
    assert past([ash]) is None
    assert len(catch_up(model).read) == 3
    assert windows(ash) == [(3, "flagged")] * 2
    assert len(model.given[-1].posts) == 2


def test_a_post_that_the_model_fails_on_takes_no_other_with_it(forum):
    ash = write(forum, "fine", "LOW POISON", "also fine", "😢")
    assert sorted(catch_up().read)[1:] == ["also fine", "fine"]
    assert counted(ash) == {"level none": 2, "level low": 1, "level unscored": 1}


def test_work_waits_for_a_model_that_fails_on_everything(forum):
    ash, broken = write(forum, *["LOW"] * 3), CountingModel()
    broken.digest = lambda posts: 1 / 0
    with pytest.raises(ZeroDivisionError):
        catch_up(broken)
    catch_up()
    assert windows(ash)[0] == (3, "flagged")


def test_each_reader_s_signal_comes_from_the_accounts_that_they_may_see(admin, forum, other_forum):
    ash, ash_x = write(forum, *["fine"] * 3), write(other_forum, *[("MODERATE", 9)] * 4)
    link(admin, ash, ash_x)
    catch_up()
    assert [windows(*seen)[0] for seen in ([ash], [ash_x], [ash, ash_x])] == [
        (3, "neither"),
        (4, "urgent"),
        (7, "urgent"),
    ]
    links.unlink(member=ash, admin=admin)
    assert sorted(Signal.objects.values_list("accounts", flat=True)) == [[ash.pk], [ash_x.pk]]


def test_the_signal_has_no_part_in_the_ranking(forum, wait):
    grave = write(forum, *[("MODERATE", 10)] * 5, member="grave")
    write(forum, *[("fine", 10)] * 5, member="calm")
    write(forum, *[("MODERATE", 10)] * 5, member="silent")
    catch_up()
    for member in ("calm", "grave"):
        post(forum, "LOW", member)
        wait(minutes=1)
    before = list(Case.objects.queued().values())
    catch_up()
    assert windows(grave)[0][1] == "urgent"
    assert list(Case.objects.queued().values()) == before
    first, second = Case.objects.queued()
    assert (first.member.external_id, first.band, first.level) == ("calm", second.band, second.level)
    assert first.deadline - first.waiting_since == second.deadline - second.waiting_since


STEPS = st.one_of(
    st.tuples(st.integers(0, 4), st.sampled_from(["fine", "LOW tears", "MODERATE", "😢", None])),
    st.just("work"),
)


@settings(max_examples=20)
@given(st.lists(STEPS, min_size=3, max_size=9))
def test_updating_step_by_step_gives_what_starting_afresh_does(forum, steps):
    with transaction.atomic():
        ash = write(forum)
        for step in steps:
            if step == "work":
                catch_up()
            elif step[1] is None:
                intake.delete_post(forum=forum, post_id=str(step[0]))
            else:
                written = timezone.now() - timedelta(days=10 + step[0] // 2 * 15)
                send(forum, step[1], id=str(step[0]), created_at=written)
                score_all()
        catch_up()
        stepwise = past([ash])
        catch_up(CountingModel("afresh"))
        assert past([ash]) == stepwise is not None
        transaction.set_rollback(True)
