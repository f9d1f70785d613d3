"""Trained methods, in the terms of the contract."""

from collections.abc import Sequence
from pathlib import Path

from classifiers import methods
from classifiers.contract import EMOTIONS, Digest, History, MemberPost, Result, Signal
from classifiers.datasets import join_title
from classifiers.members import emotions
from classifiers.members.method import MemberMethod
from classifiers.members.scoring import scored
from classifiers.methods import store, tasks
from classifiers.methods.interface import Method
from classifiers.posts.encoders import ModelError

SHIPPED = Path(__file__).parent / "models" / "members"

_LATEST_POSTS = 200
_PLEASANT = ("joy", "hope")


def load_for(task: tasks.Task, folder: Path) -> Method:
    model = methods.load(folder)
    if model.task is not task:
        raise ModelError(f"{folder} holds a model of {model.task.name}, not of {task.name}.")
    return model


class ServedMembers:
    def __init__(self, folder: Path) -> None:
        self._method = load_for(tasks.MEMBERS, folder)
        self.name = f"{store.version(folder)}-{store.version(emotions.SHIPPED)[-4:]}"
        self.reads = 0 if isinstance(self._method, MemberMethod) else _LATEST_POSTS

    def digest(self, posts: Sequence[MemberPost]) -> list[Digest]:
        read = scored(posts)
        sums = (
            self._method.sums(posts).round(6).tolist()
            if isinstance(self._method, MemberMethod)
            else [()] * len(read)
        )
        chances = emotions.emotions([join_title(post.title, post.text) for post, _ in read])
        digests = (
            Digest(1, tuple(row), _shown(felt, result))
            for row, felt, (_, result) in zip(sums, chances, read, strict=True)
        )
        return [next(digests) if scored([post]) else Digest() for post in posts]

    def signal(self, digest: Digest, latest: History | None = None) -> Signal:
        if isinstance(self._method, MemberMethod):
            return self._method.signal(digest.sums)
        if latest is None:
            raise ModelError(f"{self.name} needs the window's latest posts.")
        return self._method.predict([latest])[0] if latest.posts else Signal(0.0, 0.0)


def _shown(chances: Sequence[float], result: Result) -> tuple[float, ...]:
    if result.language != "en":
        return ()
    # "I hope I don't wake up" has the words of hope.
    at_risk = bool(result.level and result.level.urgent)
    return tuple(
        float(chance >= 0.5 and not (at_risk and emotion in _PLEASANT))
        for emotion, chance in zip(EMOTIONS, chances, strict=True)
    )


class ServedImages:
    def __init__(self, folder: Path) -> None:
        self._method = load_for(tasks.IMAGES, folder)
        self.name = store.version(folder)

    def score(self, images: Sequence[bytes]) -> list[float]:
        return list(self._method.predict(images))
