"""Reads posts and members from JSON Lines, and says what is wrong with a line that is neither."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any, TypeVar

from classifiers.contract import ANY_ORDER, History, MemberPost, Post, readings
from classifiers.datasets import DataError, Row

MAX_LINE_BYTES = 256 * 2**20
MAX_POSTS = 200_000
"""Of one member."""

Item = TypeVar("Item")


def bounded_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line over the limit, only enough to see that it is."""
    for line in iter(partial(file.readline, MAX_LINE_BYTES + 1), b""):
        yield line
        while line and not line.endswith(b"\n"):
            line = file.readline(2**20)


def read_lines(lines: Iterable[bytes], parse: Callable[[Row], Item]) -> Iterator[Item | DataError]:
    """An item for each line that is not blank, or the error that names what is wrong with the line."""
    for number, line in enumerate(lines, 1):
        if line.strip() or len(line) > MAX_LINE_BYTES:
            try:
                yield parse(_row(line))
            except DataError as error:
                yield DataError(f"line {number}: {error}")


def read_posts(lines: Iterable[bytes]) -> Iterator[Post | DataError]:
    return read_lines(lines, lambda row: Post(identifier(row), *wording(row)))


def read_histories(lines: Iterable[bytes]) -> Iterator[History | DataError]:
    return read_lines(lines, history)


def _row(line: bytes) -> Row:
    if len(line) > MAX_LINE_BYTES:
        raise DataError(f"longer than the limit of {MAX_LINE_BYTES // 2**20} MB")
    try:
        row = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise DataError("not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise DataError(f"not JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise DataError("JSON that is nested too deeply, or holds too long a number") from None
    if not isinstance(row, dict):
        raise DataError('expected an object such as {"id": "1", …}')
    return row


def identifier(row: Row) -> str:
    if type(row.get("id")) not in (str, int):
        raise DataError('"id" must be a string or a whole number')
    # A numeric id goes back out as the number it was, so that the caller can match it.
    return row["id"]


def wording(row: Row) -> tuple[str, str]:
    """The text and the title."""
    if not isinstance(row.get("text"), str):
        raise DataError('"text" must be a string')
    if not isinstance(row.get("title"), str | None):
        raise DataError('"title" must be a string')
    return row["text"], row.get("title") or ""


def flag(row: Row, name: str) -> bool | None:
    if (value := row.get(name)) not in (None, True, False):
        raise DataError(f'"{name}" must be true or false')
    return None if value is None else bool(value)


def history(row: Row) -> History:
    member = identifier(row)
    if not isinstance(row.get("posts"), list):
        raise DataError('"posts" must be a list such as [{"text": "…"}]')
    if len(row["posts"]) > MAX_POSTS:
        raise DataError(f"{len(row['posts']):,} posts, and the limit for one member is {MAX_POSTS:,}")
    rows = [{"text": post} if isinstance(post, str) else post for post in row["posts"]]
    dates = _dates([post.get("created_at") if isinstance(post, dict) else None for post in rows])
    posts = []
    for position, (post, date) in enumerate(zip(rows, dates, strict=True)):
        try:
            posts.append(_member_post(post, date))
        except DataError as error:
            raise DataError(f"posts[{position}]: {error}") from None
    return History(member, tuple(posts), _count(row, "followers"), _count(row, "friends"))


def _member_post(row: Any, created_at: datetime | None) -> MemberPost:
    if not isinstance(row, dict):
        raise DataError('expected an object such as {"text": "…"}')
    scores = row.get("image_scores") or []
    if not isinstance(scores, list) or not all(type(s) in (int, float) and 0 <= s <= 1 for s in scores):
        raise DataError('"image_scores" must be a list of numbers from 0 to 1')
    return MemberPost(
        *wording(row),
        created_at,
        likes=_count(row, "likes"),
        shares=_count(row, "shares" if "shares" in row else "retweets"),
        replies=_count(row, "replies"),
        is_reply=flag(row, "is_reply"),
        image_scores=tuple(scores),
    )


def _count(row: Row, name: str) -> int | None:
    if (value := row.get(name)) is None:
        return None
    if type(value) not in (int, float) or not 0 <= value < 2**63 or value % 1:
        raise DataError(f'"{name}" must be a whole number of 0 or more')
    return int(value)


def _dates(values: Sequence[Any]) -> list[datetime | None]:
    """In the one order of day and month that fits all of a member's dates. With no zone, in UTC."""
    found = {at: readings(value) for at, value in enumerate(values) if str(value or "").strip()}
    orders: set[str] | None = None
    for at, ways in found.items():
        if ANY_ORDER not in ways and not (orders := set(ways) if orders is None else orders & set(ways)):
            problem = "is in another order than the dates before it" if ways else "is not a date"
            raise _bad_date(at, values[at], problem)
    dates: list[datetime | None] = [None] * len(values)
    for at, ways in found.items():
        date, *others = {ways[ANY_ORDER]} if ANY_ORDER in ways else {ways[order] for order in orders or ()}
        if others:
            raise _bad_date(at, values[at], f"could be {' or '.join(sorted(orders or ()))}")
        if not 1 < date.year < 9999:  # It could not be put in another time zone.
            raise _bad_date(at, values[at], "is not a date")
        dates[at] = date if date.tzinfo else date.replace(tzinfo=UTC)
    return dates


def _bad_date(position: int, value: Any, problem: str) -> DataError:
    return DataError(
        f'posts[{position}]: "created_at" {value!r:.40} {problem}. Write it as 2024-03-31T21:30Z'
    )
