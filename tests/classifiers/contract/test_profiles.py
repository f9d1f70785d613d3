import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import Entry, MemberPost, Reason, Result, short_profile
from tests.classifiers.contract.posts import post

STORY = "Work has been awful for months and nobody at home will talk to me about any of it at all. " * 2 + (
    "The landlord came round again on Monday, and my sister has stopped answering the phone. "
)


def test_the_fifteen_most_relevant_come_first_and_unscored_posts_are_left_out():
    posts = [post(f"Number {n}", chance=n / 20) for n in range(20)]
    posts += [MemberPost("unread"), MemberPost("🙂", result=Result("", "m", reason=Reason.NO_WORDS))]
    assert [entry.position for entry in short_profile(posts)] == list(range(19, 4, -1))


@pytest.mark.parametrize(
    "repeat",
    [
        "i want to die tonight",
        "Bump. I just want to DIE tonight!!! https://example.org",
        "I want to dieeee tonight",
    ],
)
def test_a_repeat_is_folded_into_the_more_relevant_post(repeat):
    assert short_profile([post(repeat, chance=0.8), post("I want to die tonight.")]) == [Entry(1, [0])]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I will do it on Friday.", "I will do it tonight."),
        ("I have 30 pills.", "I have 60 pills."),
        ("I am not going to kill myself.", "I am going to kill myself."),
        ("I want to die.", "I want to die. I bought a rope."),
        ("I want to die.", "I want to die. 💊🔫"),
    ],
)
def test_a_different_statement_of_risk_is_never_folded_away(first, second):
    assert short_profile([post(STORY + first), post(STORY + second, chance=0.8)]) == [Entry(0), Entry(1)]


def test_harmless_posts_fold_when_they_are_much_alike():
    posts = [post(STORY + end, "none") for end in ("See you Monday.", "See you Tuesday.")]
    assert short_profile([*posts, post("Something else.", "none")]) == [Entry(2), Entry(1, [0])]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("ab .", max_size=8), st.floats(0, 1)), max_size=14))
def test_each_post_is_shown_or_folded_once_and_the_order_is_by_relevance(drawn):
    posts = [post(text, chance=chance) for text, chance in drawn]
    entries = short_profile(posts)
    assert sorted(at for e in entries for at in (e.position, *e.repeats)) == list(range(len(posts)))
    relevance = [posts[entry.position].result.relevance for entry in entries]
    assert relevance == sorted(relevance, reverse=True)
