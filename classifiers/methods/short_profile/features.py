"""The paper's social and psychological ("SNPSY") features, and its image score. What is unknown is NaN."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from math import nan

import numpy as np

from classifiers.contract import History, MemberPost
from classifiers.datasets import join_title
from classifiers.members.ngrams import words
from classifiers.methods import lexicons
from classifiers.methods.empath_features import empath_shares

# Those that stand nearest to the content categories of LIWC, which is not open.
_EMPATH = (
    "positive_emotion", "negative_emotion", "sadness", "anger", "fear", "nervousness", "shame", "joy",
    "optimism", "love", "hate", "suffering", "pain", "death", "health", "body", "sleep", "eating", "sexual",
    "family", "friends", "communication", "help", "work", "school", "achievement", "leisure", "home", "money",
    "religion", "violence", "injury", "medical_emergency", "neglect", "hearing", "movement",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Profile:
    history: History
    posts: Sequence[MemberPost]
    """Those of the history that the models read."""
    chances: Sequence[float]
    """What the selector gave each of them."""

    @property
    def texts(self) -> list[str]:
        return [join_title(post.title, post.text) for post in self.posts]

    @property
    def text(self) -> str:
        return "\n".join(self.texts)


def snpsy(profile: Profile) -> dict[str, float]:
    text = profile.text
    return {
        **behaviour(profile),
        **_statistics(profile),
        **_relations(profile),
        **dict(zip(lexicons.CATEGORIES, lexicons.shares([text])[0], strict=True)),
        **{f"empath {n}": s for n, s in zip(_EMPATH, empath_shares([words(text)], _EMPATH)[0], strict=True)},
        "sentiment": _median(lexicons.sentiment(profile.texts)),
    }


def image_score(history: History) -> float:
    return _mean(score for post in history.posts for score in post.image_scores)


def behaviour(profile: Profile) -> dict[str, float]:
    """Nobody's time zone is known, so the quietest six hours stand in for the night."""
    times, all_times = _times(profile.posts), _times(profile.history.posts)
    slots = np.bincount(np.array([time.hour // 3 for time in times], int), minlength=8)
    asleep = (slots + np.roll(slots, 1)).min() / len(all_times) if all_times else nan
    return {
        "quietest six hours": asleep,
        "other hours": 1 - asleep,
        "weekdays": _mean(time.weekday() < 5 for time in times),
        "weekends": _mean(time.weekday() >= 5 for time in times),
        "hours between posts": _median((b - a).total_seconds() / 3600 for a, b in pairwise(times)),
        "hours between all posts": _median((b - a).total_seconds() / 3600 for a, b in pairwise(all_times)),
        "posts in an active month": len(times) / len({(t.year, t.month) for t in all_times})
        if all_times
        else nan,
    }


def _statistics(profile: Profile) -> dict[str, float]:
    return {
        "posts": len(profile.history.posts),
        "posts kept": len(profile.posts),
        "share kept": len(profile.posts) / max(len(profile.history.posts), 1),
        "words in a post": _median(len(text.split()) for text in profile.texts),
        "selector's score": _median(profile.chances),
    }


def _relations(profile: Profile) -> dict[str, float]:
    return {
        "followers": _median([profile.history.followers]),
        "friends": _median([profile.history.friends]),
        **{
            name: _median(getattr(post, name) for post in profile.posts)
            for name in ("likes", "shares", "replies")
        },
        "share of replies": _mean(post.is_reply for post in profile.history.posts),
    }


def _times(posts: Iterable[MemberPost]) -> list[datetime]:
    return sorted(post.created_at.astimezone(UTC) for post in posts if post.created_at)


def _mean(values: Iterable[float | None]) -> float:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else nan


def _median(values: Iterable[float | None]) -> float:
    known = [value for value in values if value is not None]
    return float(np.median(known)) if known else nan
