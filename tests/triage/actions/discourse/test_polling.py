import pytest

from tests.factories import score_all, send
from tests.forums.discourse import OPEN, RESTRICTED, stamp
from tests.forums.fixtures import Connected
from tests.forums.loopback import DROP, OUTAGE
from triage.actions import retention
from triage.actions.discourse import posts, rounds, setup
from triage.models import Post, Revision
from triage.models.connections import Category, Errand, Kind
from triage.selectors.connections import discourse_of

either_paging = pytest.mark.parametrize("windowed", [True, False], ids=["window of ids", "fifty posts"])


@either_paging
def test_connecting_reads_the_earlier_posts_of_everyone_in_the_group(forum, admin, windowed):
    with Connected() as site:
        site.windowed = windowed
        authors = [site.user("ash"), site.user("stranger", joins=False)]
        for number in range(240):
            site.write(authors[number % 2], f"post {number}", days_ago=(240 - number) / 10)
        site.connect(forum, admin).work()
        assert Post.objects.count() == 120
        assert Revision.objects.filter(live=True).count() == 34


@either_paging
@pytest.mark.parametrize("private_after", [0, 60])
def test_polling_closes_a_gap_across_pages_that_are_empty(discourse, wait, windowed, private_after):
    discourse.windowed, ash = windowed, discourse.member()
    discourse.write(ash, "first")
    for _ in range(110):
        discourse.write(ash, "private", category=None)
    for number in range(55):
        discourse.write(ash, f"public {number}")
    for _ in range(private_after):
        discourse.write(ash, "private", category=None)
    wait(seconds=20)
    discourse.work()
    assert Post.objects.count() == 56


def test_a_gap_survives_an_outage_in_the_middle_of_it(discourse, wait):
    ash = discourse.member()
    for number in range(120):
        discourse.write(ash, f"post {number}")
    wait(seconds=20)
    discourse.fail(lambda: None, "/posts.json", times=1)
    discourse.fail(DROP, "/posts.json")
    discourse.work()
    assert Post.objects.count() == 50
    assert discourse_of(discourse.forum).problem
    discourse.recover()
    wait(seconds=20)
    discourse.work()
    assert Post.objects.count() == 120
    assert not discourse_of(discourse.forum).problem


@either_paging
@pytest.mark.parametrize(("age", "found_within"), [(1, {"minutes": 11}), (30, {"days": 1})])
def test_edits_and_deletions_whose_webhooks_were_lost_are_found(discourse, wait, windowed, age, found_within):
    discourse.windowed, ash = windowed, discourse.member()
    edited, deleted, purged, *_ = [discourse.write(ash, "hello", days_ago=age) for _ in range(110)]
    wait(minutes=1)
    discourse.work()
    discourse.edit(edited, "SEVERE")
    deleted["deleted_at"] = stamp()
    del discourse.posts[purged["id"]]
    wait(**found_within)
    discourse.work()
    assert Revision.objects.get(text="SEVERE").live
    assert set(Post.objects.exclude(deleted_at=None).values_list("external_id", flat=True)) == {"2", "3"}


def test_reading_again_brings_back_nothing_that_retention_erased(discourse, wait):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_created", post)
    score_all()
    wait(days=400)
    retention.apply_retention()
    discourse.announce("post_recovered", post)
    discourse.work()
    assert list(Revision.with_expired.values_list("text", flat=True)) == [""]


def test_a_post_that_is_recovered_during_a_case_stays_erased_by_retention(discourse, wait):
    ash = discourse.member()
    old = discourse.write(ash, "hello")
    discourse.announce("post_created", old)
    score_all()
    wait(days=400)
    retention.apply_retention()
    discourse.announce("post_created", discourse.write(ash, "SEVERE"))
    score_all()
    for deleted_at in (stamp(), None):
        old["deleted_at"] = deleted_at
        discourse.announce("post_edited", old)
        discourse.work()
        assert discourse.is_deleted(old) == bool(deleted_at)
    assert discourse.words(old) == [""]


def test_what_was_ticked_and_seen_on_a_trial_site_does_not_count_on_the_next(discourse, admin, wait):
    stranger = discourse.user("stranger", joins=False)
    for _ in range(9):
        discourse.write(stranger, "hello")
    ticked = Category.objects.filter(number=RESTRICTED)
    setup.choose_categories(site=discourse_of(discourse.forum), actor=admin, chosen=ticked)
    wait(seconds=20)
    discourse.work()
    with Connected() as real:
        ash = real.user("ash")
        posts_there = [real.write(ash, "hello", category=number) for number in (OPEN, RESTRICTED)]
        real.connect(discourse.forum, admin).work()
        assert [real.words(post) for post in posts_there] == [["hello"], []]
        assert discourse_of(real.forum).newest_post == 2


def test_a_post_from_elsewhere_is_not_taken_for_one_that_discourse_deleted(discourse, wait):
    ash, same_id = discourse.member(), discourse.write(discourse.user("stranger", joins=False), "hello")
    for post_id in (same_id["id"], 7):
        send(discourse.forum, "from a file", str(ash), id=str(post_id))
    wait(days=2)
    discourse.work()
    assert Post.objects.filter(deleted_at=None).count() == 2


def test_a_restricted_category_is_read_only_while_an_admin_has_ticked_it(discourse, admin):
    post = discourse.write(discourse.member(), "hello", category=RESTRICTED)
    for chosen, words in (([RESTRICTED], ["hello"]), ([], [])):
        categories = Category.objects.filter(number__in=chosen)
        setup.choose_categories(site=discourse_of(discourse.forum), actor=admin, chosen=categories)
        discourse.work()
        score_all()
        assert discourse.words(post) == words


def test_a_category_that_becomes_restricted_is_no_longer_read(discourse, wait):
    ash = discourse.member()
    discourse.categories[OPEN] = ("Support", True)
    wait(minutes=2)
    discourse.work()
    discourse.announce("post_created", discourse.write(ash, "hello"))
    assert not Post.objects.exists()


@pytest.mark.parametrize("body", ["Slow down", {"errors": ["Slow down"], "error_type": "rate_limit"}])
def test_nothing_is_asked_until_retry_after_has_passed(discourse, wait, body):
    post = discourse.write(discourse.member(), "hello")
    discourse.fail((429, body, {"Retry-After": 90}), times=1)
    wait(seconds=20)
    discourse.work()
    asked = len(discourse.requests)
    wait(seconds=80)
    discourse.work()
    assert len(discourse.requests) == asked
    wait(seconds=11)
    discourse.work()
    assert discourse.words(post) == ["hello"]


def test_a_long_back_fill_keeps_to_the_rate_limit_and_never_holds_up_a_live_post(discourse, wait):
    veteran, stranger = discourse.user("veteran", joins=False), discourse.user("stranger", joins=False)
    for number in range(90):
        discourse.write(veteran if number < 35 else stranger, f"old {number}", days_ago=100)
    ash = discourse.member()
    discourse.join(veteran)
    discourse.hook("user_added_to_group", discourse.group_hook(veteran))
    assert not discourse.work()
    assert Errand.objects.filter(kind=Kind.PLACE).count() > 15

    live = discourse.write(ash, "SEVERE")
    wait(seconds=20)
    discourse.work()
    assert discourse.words(live) == ["SEVERE"]
    for _ in range(4):
        wait(seconds=61)
        discourse.work()
    assert Post.objects.count() == 36
    assert discourse.refused_for_rate == 0


def test_one_post_that_always_fails_holds_up_no_other(discourse):
    ash = discourse.member()
    broken, fine = discourse.write(ash, "one"), discourse.write(ash, "two")
    discourse.fail(OUTAGE, f"/posts/{broken['id']}.json")
    for post in (broken, fine):
        discourse.announce("post_created", post)
        post["deleted_at"] = stamp()
        discourse.announce("post_destroyed", post)
    discourse.work()
    assert [discourse.is_deleted(post) for post in (broken, fine)] == [False, True]


def test_an_event_that_arrives_while_its_post_is_being_checked_is_checked_again(discourse, monkeypatch):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_edited", post)

    def check_then_delete(*args):
        posts.check_post(*args)
        if not post["deleted_at"]:
            post["deleted_at"] = stamp()
            discourse.announce("post_destroyed", post)

    monkeypatch.setitem(rounds.STEPS, Kind.POST, check_then_delete)
    discourse.work()
    assert discourse.is_deleted(post)
