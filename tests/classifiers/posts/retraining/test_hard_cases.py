from dataclasses import dataclass

import pytest

from classifiers.contract import Level, Result
from classifiers.datasets import read_own
from classifiers.posts.retraining.hard_cases import mark

SUITE = read_own("suite/dev")


@dataclass
class Knows:
    """Has the suite by heart, up to some length of post, and says `otherwise` of the rest."""

    longest: int = 10**6
    otherwise: Level = Level.NONE

    def score(self, posts):
        return [self._result(post) for post in posts]

    def _result(self, post):
        rows = [row for row in SUITE if row["text"] in post.text and len(post.text) <= self.longest]
        level = max((Level(row["level"]) for row in rows), key=lambda x: x.rank, default=self.otherwise)
        return Result(post.id, "", level=level, other_at_risk=any(row["other_at_risk"] for row in rows))


def failed(candidate, language):
    return [each.name for each in mark(candidate, Knows(), language) if each.right < each.needed]


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_model_passes_against_itself_and_fails_by_saying_one_thing_of_all(language):
    assert failed(Knows(), language) == []
    assert "Plans, goodbyes and attempts are urgent" in failed(Knows(0), language)
    assert "Harmless posts are not urgent" in failed(Knows(0, Level.SEVERE), language)


def test_forgetting_only_long_posts_fails():
    assert failed(Knows(max(len(row["text"]) for row in SUITE)), "en") == [
        "A crisis within a long post is urgent"
    ]
