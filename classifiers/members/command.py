"""`score --members` and `score --images`: for each line of a file, its answer or its error."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from classifiers.contract import History, Reason, Scorer, Signal, short_profile
from classifiers.datasets import DataError, Row
from classifiers.jsonlines import identifier, read_histories, read_lines
from classifiers.members.scoring import scored, with_results
from classifiers.members.serving import SHIPPED, load_for
from classifiers.methods import tasks
from classifiers.methods.interface import Method

_POSTS_AT_ONCE = 1000


def score_members(lines: Iterable[bytes], scorer: Scorer, folder: Path | None) -> Iterator[Row | DataError]:
    model = load_for(tasks.MEMBERS, folder or SHIPPED)
    waiting: list[History] = []
    size = 0
    for item in read_histories(lines):
        if isinstance(item, DataError):
            yield item
            continue
        waiting.append(item)
        if (size := size + len(item.posts) + 1) >= _POSTS_AT_ONCE:
            yield from _answers(model, with_results(waiting, scorer))
            waiting, size = [], 0
    yield from _answers(model, with_results(waiting, scorer))


def _answers(model: Method, histories: Sequence[History]) -> Iterator[Row | DataError]:
    readable = [history for history in histories if scored(history.posts)]
    try:
        signals = iter(model.predict(readable) if readable else ())
    except DataError as error:  # Such as a method that needs dates, given a member who has none.
        if len(histories) == 1:
            yield error
        else:
            yield from (answer for history in histories for answer in _answers(model, [history]))
        return
    for history in histories:
        yield _answer(history, next(signals) if scored(history.posts) else None)


def _answer(history: History, signal: Signal | None) -> Row:
    """A member whose words all went unread has no signal, which is not the same as a low one."""
    unread = {
        position: post.result.reason
        for position, post in enumerate(history.posts)
        if post.result and post.result.reason not in (None, Reason.NO_WORDS)
    }
    if not unread:
        signal = signal or Signal(0.0, 0.0)
    answer: Row = {
        "id": history.id,
        **{target: signal and round(getattr(signal, target), 6) for target in tasks.TARGETS},
        "short_profile": [entry.position for entry in short_profile(history.posts)],
    }
    if unread:
        answer["not_scored"] = list(unread)
    return answer if signal else answer | {"reason": unread[min(unread)]}


def score_images(lines: Iterable[bytes], folder: Path | None, beside: Path) -> Iterator[Row | DataError]:
    if folder is None:
        raise DataError("No image model ships with Lantern. Train one, and name it with --model.")
    model = load_for(tasks.IMAGES, folder)

    def answer(row: Row) -> Row:
        return {"id": identifier(row), "score": round(model.predict([beside / tasks.image_path(row)])[0], 6)}

    return read_lines(lines, answer)
