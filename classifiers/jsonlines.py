"""Reads the posts that `score` is given."""

import json
from collections.abc import Iterable, Iterator

from classifiers.contract import Post
from classifiers.datasets import DataError


def read_posts(lines: Iterable[bytes]) -> Iterator[Post | DataError]:
    """A post for each line that is not blank, or the error that names what is wrong with the line."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _post(line)
            except DataError as error:
                yield DataError(f"line {number}: {error}")


def _post(line: bytes) -> Post:
    try:
        row = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise DataError("not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise DataError(f"not JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise DataError("JSON that is nested too deeply, or holds too long a number") from None
    if not isinstance(row, dict):
        raise DataError('expected an object such as {"id": "1", "text": "…"}')
    if type(row.get("id")) not in (str, int):
        raise DataError('"id" must be a string or a whole number')
    if not isinstance(row.get("text"), str):
        raise DataError('"text" must be a string')
    if not isinstance(row.get("title"), str | None):
        raise DataError('"title" must be a string')
    # A numeric id goes back out as the number it was, so that the caller can match it.
    return Post(row["id"], row["text"], row.get("title") or "")
