from dataclasses import replace
from itertools import islice
from random import Random

from classifiers.posts.bundle import SHIPPED, Bundle
from classifiers.posts.training.examples import Example, at_least, from_forum
from classifiers.posts.training.false_alarms import false_alarms
from classifiers.posts.training.mixture import mixture

CHAT = "We repotted the tomatoes and had lunch in the garden. "
GOODBYE = "Thank you all for everything. This is my last night, goodbye."


def test_a_post_that_mentions_suicide_is_never_taught_as_harmless_for_its_forum():
    calm, dark = (
        from_forum({"title": "", "text": text, "topic": "none"})
        for text in (CHAT, "Debt makes me want to die")
    )
    assert calm.at_least == at_least("none")
    assert dark.at_least == (None, None, None)


def test_only_worrying_passages_of_calm_forums_count_as_false_alarms():
    posts = [
        Example(CHAT * 20 + GOODBYE, forum="none"),
        Example(CHAT, forum="none"),
        Example(GOODBYE, forum="depression"),
        Example("I am going to kill myself tonight.", forum="none"),
    ]
    [found] = false_alarms(Bundle.load(SHIPPED / "en"), posts)
    assert found.text.endswith(GOODBYE)
    assert found.at_least == at_least("none")


def test_misleading_words_are_never_taught_without_their_context(monkeypatch):
    monkeypatch.setattr("classifiers.posts.training.mixture.roughen", lambda example, _: example)
    text = CHAT * 5 + "I have made my decision. " + CHAT * 5
    alarm = replace(Example(text, at_least("none")), evidence=(len(CHAT) * 5, len(CHAT) * 5 + 23))
    sources = {"labelled": [], "forums": [], "false_alarms": [alarm]}
    for example in islice(mixture(sources, {"false_alarms": 1}, Random(0)), 20):
        assert f"{CHAT}I have made my decision. {CHAT}" in example.text
