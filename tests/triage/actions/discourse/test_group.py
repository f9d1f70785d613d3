import pytest

from tests.factories import grant, score_all
from tests.forums.discourse import GROUP, NOT_FOUND
from tests.forums.loopback import DROP, OUTAGE
from triage.actions import consent
from triage.models import Member, Post, Revision, Via
from triage.models.connections import Errand, Kind

MEMBERS = f"/groups/{GROUP}/members"


def test_joining_grants_under_the_user_id_and_name_and_leaving_erases(discourse):
    ash = discourse.member()
    discourse.announce("post_created", discourse.write(ash, "hello"))
    score_all()
    assert Member.objects.values_list("external_id", "name", "policy_version").get() == (str(ash), "ash", "1")
    del discourse.joined[ash]
    discourse.hook("user_removed_from_group", discourse.group_hook(ash))
    discourse.work()
    assert not Member.objects.exists()
    assert not Post.objects.exists()
    assert not Errand.objects.exclude(subject=0).exists()


def test_the_name_of_a_group_or_user_event_decides_nothing(discourse):
    ash, stranger = discourse.member(), discourse.user("stranger", joins=False)
    discourse.hook("user_removed_from_group", discourse.group_hook(ash))
    discourse.hook("user_destroyed", {"user": discourse.users[ash]})
    discourse.hook("user_added_to_group", discourse.group_hook(stranger))
    discourse.work()
    assert discourse.names() == {"ash"}


def test_a_deleted_user_is_erased(discourse):
    ash = discourse.member()
    payload = {"user": discourse.users[ash]}
    discourse.delete_user(ash)
    discourse.hook("user_destroyed", payload)
    discourse.work()
    assert discourse.names() == set()


def test_an_anonymised_user_is_erased_without_any_event_but_one_who_chose_such_a_name_is_not(discourse, wait):
    ash, birch = discourse.member(), discourse.member("birch")
    discourse.users[ash].update(username="anon1234", email="anon1234@anonymized.invalid")
    discourse.users[birch].update(username="anon99")
    for _ in range(2):
        wait(minutes=6)
        discourse.work()
        assert discourse.names() == {"anon99"}


def test_joins_and_leaves_whose_webhooks_were_lost_are_found(discourse, wait):
    discourse.roster_page = 2
    ash = discourse.member()
    del discourse.joined[ash]
    for name in "bcdef":
        discourse.user(name)
    wait(minutes=6)
    discourse.work()
    assert discourse.names() == set("bcdef")


@pytest.mark.parametrize(
    "fault",
    [
        OUTAGE,
        DROP,
        NOT_FOUND,
        (200, "<h1>Maintenance</h1>"),
        (200, {"members": [], "meta": {"total": 1}}),
        (200, {"members": [], "meta": {"total": 0}}),
    ],
)
def test_a_failed_partial_or_empty_list_of_the_group_withdraws_nobody(discourse, wait, fault):
    discourse.member()
    discourse.fail(fault, MEMBERS)
    wait(minutes=6)
    discourse.work()
    assert discourse.names() == {"ash"}


def test_a_member_whom_shifting_pages_skip_is_asked_about_and_kept(discourse, wait):
    ids = [discourse.member(name) for name in "abcd"]
    discourse.roster_page = 2
    wait(minutes=6)
    discourse.fail(lambda: None, MEMBERS, times=2)
    discourse.fail(lambda: discourse.joined.pop(ids[3]), MEMBERS, times=1)
    discourse.work()
    assert f"/admin/users/{ids[1]}.json" in [request.path for request in discourse.requests]
    assert discourse.names() >= set("abc")


@pytest.mark.parametrize("trouble", ["demoted", "proxy"])
def test_not_found_from_a_demoted_key_or_a_proxy_is_no_deleted_user(discourse, trouble):
    ash = discourse.member()
    if trouble == "demoted":
        discourse.is_admin = False
    else:
        discourse.fail((404, "<h1>Not found</h1>"), "/admin/")
    discourse.hook("user_destroyed", {"user": discourse.users[ash]})
    discourse.work()
    assert discourse.names() == {"ash"}
    assert Errand.objects.get(kind=Kind.MEMBER).failures == 1


def test_another_group_that_takes_the_name_grants_nothing(discourse, wait):
    discourse.group["id"] += 1
    discourse.user("stranger")
    wait(minutes=6)
    discourse.work()
    assert discourse.names() == set()


@pytest.mark.parametrize("via", [Via.MEMBER, Via.ADMIN])
def test_a_withdrawal_in_lantern_stands_until_the_member_joins_anew(discourse, wait, via):
    ash = discourse.member()
    consent.withdraw(forum=discourse.forum, member_id=str(ash), via=via)
    wait(days=2)
    discourse.hook("user_added_to_group", discourse.group_hook(ash))
    discourse.work()
    assert discourse.names() == set()
    discourse.join(ash)
    discourse.hook("user_added_to_group", discourse.group_hook(ash))
    discourse.work()
    assert discourse.names() == {"ash"}


def test_members_who_consented_another_way_are_left_alone(discourse, wait):
    outside = discourse.user("outside", joins=False)
    grant(discourse.forum, str(outside), name="outside")
    grant(discourse.forum, "from-a-file", name="filed")
    discourse.hook("user_updated", {"user": discourse.users[outside]})
    wait(minutes=6)
    discourse.work()
    assert discourse.names() == {"outside", "filed"}


def test_a_new_members_public_posts_are_fetched_and_the_recent_ones_are_live(discourse, wait):
    ash, stranger = discourse.user("ash", joins=False), discourse.user("stranger", joins=False)
    old = discourse.write(ash, "long ago", days_ago=30)
    discourse.write(ash, "private", category=None)
    recent = discourse.write(ash, "just before joining", topic=old["topic_id"])
    discourse.announce("post_created", recent)
    for _ in range(60):
        discourse.write(stranger, "other talk")
    discourse.work()
    discourse.join(ash)
    discourse.hook("user_added_to_group", discourse.group_hook(ash))
    discourse.work()
    assert dict(Revision.objects.values_list("text", "live")) == {
        "long ago": False,
        "just before joining": True,
    }
