import copy

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import decide, score_all
from tests.forums.discourse import OPEN, RESTRICTED, stamp
from tests.forums.fixtures import everything_stored
from tests.forums.loopback import OUTAGE
from triage.models import AuditEntry, Case, Event, Outcome, Post, Revision
from triage.models.connections import Errand, Kind


def test_a_post_is_stored_before_the_answer_even_with_the_api_down(discourse):
    post = discourse.write(discourse.member(), "SEVERE words", title="Tonight")
    discourse.fail(OUTAGE)
    discourse.announce("post_created", post)
    revision = Revision.objects.get()
    assert (revision.title, revision.text, revision.live) == ("Tonight", "SEVERE words", True)
    assert revision.post.url == f"{discourse.url}/p/{post['id']}"


def test_the_answer_is_the_same_whoever_wrote_and_whatever_they_wrote(discourse):
    posts = [
        discourse.write(discourse.member(), "SEVERE"),
        discourse.write(discourse.user("no", joins=False), "hi"),
    ]
    assert [discourse.hook("post_created", discourse.post_hook(post)).content for post in posts] == [
        b"{}"
    ] * 2


def test_a_wrong_signature_is_refused(discourse):
    post = discourse.write(discourse.member(), "hello")
    assert discourse.hook("post_created", discourse.post_hook(post), secret="wrong").status_code == 403
    assert not Post.objects.exists()


def test_a_ping_is_noted(discourse):
    assert discourse.hook("ping", {"ping": "OK"}).status_code == 200
    discourse.forum.discourse.refresh_from_db()
    assert discourse.forum.discourse.pinged_at


@pytest.mark.parametrize(("body", "status"), [([], 400), ({"post": {}}, 400), ({"x": "x" * 5_000_000}, 413)])
def test_a_malformed_or_huge_body_is_refused(discourse, body, status):
    assert discourse.hook("post_created", body).status_code == status


def test_an_event_that_lantern_does_not_use_is_accepted_and_ignored(discourse):
    assert discourse.hook("like_created", {"like": {"post": {"raw": "secret"}}}).status_code == 200
    assert "secret" not in everything_stored().replace("hook_secret", "")


@pytest.mark.parametrize("how", [{"category": None}, {"post_type": 4}, {"category": RESTRICTED}])
def test_private_messages_whispers_and_restricted_posts_leave_no_trace(discourse, wait, how):
    post = discourse.write(discourse.member(), "between us", title="between us", **how)
    for event in ("post_created", "post_edited", "post_destroyed"):
        discourse.announce(event, post)
    assert not Errand.objects.filter(kind=Kind.POST).exists()
    discourse.hook("topic_edited", {"topic": discourse.topics[post["topic_id"]]})
    wait(days=2)
    discourse.work()
    assert "between us" not in everything_stored()
    assert not Post.objects.exists()


def test_someone_without_consent_leaves_no_trace_even_while_the_api_is_down(discourse):
    stranger = discourse.user("stranger", joins=False)
    post = discourse.write(stranger, "my own business")
    discourse.fail(OUTAGE)
    discourse.announce("post_edited", post)
    discourse.hook("topic_edited", {"topic": discourse.topics[post["topic_id"]]})
    discourse.hook("user_added_to_group", discourse.group_hook(stranger))
    discourse.hook("user_updated", {"user": discourse.users[stranger]})
    discourse.work()
    assert set(Errand.objects.values_list("subject", "member")) == {(0, None)}
    assert not any(word in everything_stored() for word in ("stranger", "own business"))


def test_e_mail_addresses_are_discarded_and_a_new_name_is_taken_from_the_api(discourse):
    ash = discourse.member()
    discourse.users[ash]["username"] = "rowan"
    discourse.hook("user_updated", {"user": discourse.users[ash] | {"username": "stale"}})
    discourse.work()
    assert discourse.names() == {"rowan"}
    assert "mail.example" not in everything_stored()


def test_a_reply_carries_neither_the_topics_title_nor_a_strangers_quote(discourse):
    ash = discourse.member()
    discourse.member("birch")
    first = discourse.write(discourse.user("stranger", joins=False), "hidden", title="hidden title")
    raw = '[quote="stranger, post:1"]hidden[/quote] [quote="birch, post:2"]kept[/quote] me too'
    discourse.announce("post_created", discourse.write(ash, raw, topic=first["topic_id"]))
    assert "hidden" not in everything_stored()
    assert "kept" in Revision.objects.get().text


def test_repeats_and_any_order_of_edits_give_each_wording_once_with_the_last_current(discourse, wait):
    post = discourse.write(discourse.member(), "one")
    hooks = [("post_created", discourse.post_hook(post))]
    for raw, version in (("two", 2), ("three", 1)):
        wait(seconds=5)
        discourse.edit(post, raw, version=version)
        hooks.append(("post_edited", discourse.post_hook(post)))

    @settings(max_examples=6)
    @given(st.permutations(hooks * 2))
    def deliver(order):
        with transaction.atomic():
            for event, payload in order:
                discourse.hook(event, payload)
            assert [r.text for r in sorted(Revision.objects.all(), key=lambda r: r.order)] == [
                "one",
                "two",
                "three",
            ]
            transaction.set_rollback(True)

    deliver()


def test_a_post_resent_under_the_name_of_a_deletion_loses_nothing(discourse):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_created", post)
    score_all()
    discourse.announce("post_destroyed", post)
    discourse.hook("topic_destroyed", {"topic": discourse.topics[post["topic_id"]]})
    discourse.work()
    assert (discourse.words(post), discourse.is_deleted(post)) == (["hello"], False)


def test_a_deletion_holds_the_post_as_it_was_and_is_confirmed_once_the_api_is_back(discourse, wait):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_created", post)
    score_all()
    before = discourse.post_hook(post)
    post["deleted_at"] = stamp()
    discourse.fail(OUTAGE)
    discourse.hook("post_destroyed", before)
    discourse.work()
    assert not discourse.is_deleted(post)
    discourse.recover()
    wait(minutes=1)
    discourse.work()
    assert (discourse.words(post), discourse.is_deleted(post)) == ([], True)


def test_a_deletion_that_overtakes_its_post_is_still_scored(discourse):
    post = discourse.write(discourse.member(), "SEVERE")
    before = discourse.post_hook(post)
    post["deleted_at"] = stamp()
    discourse.hook("post_destroyed", before)
    discourse.work()
    discourse.hook("post_created", before)
    score_all()
    assert Case.objects.get().level == "severe"
    assert (discourse.words(post), discourse.is_deleted(post)) == (["SEVERE"], True)


@pytest.mark.parametrize("placeholder", ["(post deleted by author)", "（帖子已被作者删除）"])
def test_an_authors_placeholder_is_a_deletion_and_not_a_wording(discourse, placeholder):
    post = discourse.write(discourse.member(), "SEVERE")
    discourse.announce("post_created", post)
    discourse.edit(post, placeholder, version=2)
    discourse.announce("post_edited", post)
    post["user_deleted"] = True
    discourse.work()
    assert (discourse.words(post), discourse.is_deleted(post)) == (["SEVERE"], True)


def test_a_real_edit_in_brackets_is_read(discourse):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_created", post)
    discourse.edit(post, "(goodbye everyone)", version=2)
    discourse.announce("post_edited", post)
    discourse.work()
    assert discourse.words(post) == ["hello", "(goodbye everyone)"]


def test_a_topic_edit_fetches_its_first_post_again(discourse):
    post = discourse.write(discourse.member(), "hello")
    discourse.announce("post_created", post)
    discourse.edit(post, "SEVERE")
    topic = discourse.topics[post["topic_id"]]
    topic["title"] = "Goodbye"
    discourse.hook("topic_edited", {"topic": topic})
    discourse.work()
    assert Revision.objects.values_list("title", "text").get(number=2) == ("Goodbye", "SEVERE")


@pytest.mark.parametrize(
    "change",
    [{"deleted_at": "2020-01-01T00:00:00Z"}, {"category_id": RESTRICTED}, {"category_id": None}],
    ids=["deleted", "restricted", "made private"],
)
def test_a_topic_that_leaves_public_view_takes_its_posts_along_and_brings_them_back(discourse, change):
    first = discourse.write(discourse.user("stranger", joins=False), "first")
    post = discourse.write(discourse.member(), "hello", topic=first["topic_id"])
    discourse.announce("post_created", post)
    score_all()
    topic = discourse.topics[post["topic_id"]]
    public = copy.copy(topic)
    for state, words in ((change, []), (public, ["hello"])):
        topic.update(state)
        discourse.hook("topic_edited", {"topic": topic})
        discourse.work()
        assert discourse.words(post) == words


@pytest.mark.parametrize("erased", [False, True])
def test_a_recovered_post_returns(discourse, moderator, erased):
    post = discourse.write(discourse.member(), "MODERATE")
    discourse.announce("post_created", post)
    score_all()
    post["deleted_at"] = stamp()
    discourse.announce("post_destroyed", post)
    discourse.work()
    if erased:
        decide(Case.objects.get(), moderator, Outcome.RESPONDED)
    discourse.announce("post_recovered", post | {"deleted_at": None})
    discourse.work()
    assert discourse.is_deleted(post)

    post["deleted_at"] = None
    discourse.announce("post_recovered", post)
    discourse.work()
    assert (discourse.words(post), discourse.is_deleted(post)) == (["MODERATE"], False)
    assert AuditEntry.objects.filter(event=Event.POST_RECOVERED).count() == 1


def test_a_post_in_a_new_category_waits_until_the_category_is_known_to_be_open(discourse):
    ash = discourse.member()
    discourse.categories |= {20: ("New", False), 21: ("Staff", True)}
    posts = [discourse.write(ash, "hello", category=number) for number in (20, 21, OPEN)]
    for post in posts:
        discourse.announce("post_created", post)
    assert [discourse.words(post) for post in posts] == [[], [], ["hello"]]
    discourse.work()
    assert [discourse.words(post) for post in posts] == [["hello"], [], ["hello"]]
