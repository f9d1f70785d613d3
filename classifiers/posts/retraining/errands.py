"""What the training worker has done apart. Each takes its `report` last, and returns plain values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classifiers.contract import Post, Result
from classifiers.datasets import join_title
from classifiers.posts.bundle import SHIPPED, Bundle
from classifiers.posts.reader import Reader
from classifiers.posts.results import to_result
from classifiers.posts.retraining import hard_cases
from classifiers.posts.retraining.apart import Report
from classifiers.posts.retraining.lessons import Lesson
from classifiers.posts.soundness import open_sound

Files = tuple[bytes, bytes]
"""The contents of `bundle.json` and of `weights.safetensors`."""

_TOKEN = "retraining"


@dataclass(frozen=True, slots=True)
class Examined:
    language: str
    version: str
    retrainings: list[str]
    """The tokens of the retrainings that its weights descend from."""
    marks: list[hard_cases.Mark]


class BundleScorer:
    """One bundle alone, for posts whose language is already known."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._version = bundle, bundle.version
        self._reader = Reader(bundle, "cpu", threads=1)

    def score(self, posts: Sequence[Post]) -> list[Result]:
        readings = self._reader.read([join_title(post.title, post.text) for post in posts])
        return [
            to_result(post, reading, self._bundle.calibration, self._version, self._bundle.language)
            for post, reading in zip(posts, readings, strict=True)
        ]


def shipped(language: str) -> Bundle:
    return Bundle.load(SHIPPED / language)


def retrain(
    language: str, taught: Sequence[Lesson], held_back: Sequence[Lesson], token: str, report: Report
) -> Files:
    """Always from the shipped weights, so that nothing stays of a post that is no longer a lesson."""
    from classifiers.posts.retraining.learning import learn

    bundle = learn(shipped(language), taught, held_back, report)
    *earlier, last = bundle.training
    bundle = replace(bundle, training=(*earlier, {**last, _TOKEN: token}))
    return bundle.description(), bundle.changes


def examine(files: Files, report: Report) -> Examined:
    bundle = open_sound(*files)
    marks = hard_cases.mark(BundleScorer(bundle), BundleScorer(shipped(bundle.language)), bundle.language)
    tokens = {str(record[_TOKEN]) for record in bundle.training if _TOKEN in record}
    return Examined(bundle.language, bundle.version, sorted(tokens), marks)


def score(language: str, files: Files | None, posts: Sequence[Post], report: Report) -> list[Result]:
    """With no files, the shipped bundle scores."""
    return BundleScorer(open_sound(*files) if files else shipped(language)).score(posts)
