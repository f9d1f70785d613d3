"""JSON objects, one at a time, from JSON Lines or from an array of any length."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, islice
from typing import Any

from triage.connectors.files import columns, reddit
from triage.connectors.files.options import Options
from triage.connectors.files.rows import Fault, Row, Source
from triage.connectors.files.streams import LONGEST_RECORD, Text
from triage.errors import Refused

SAMPLE = 100
Record = tuple[int, dict[str, Any] | Fault]

_SEPARATORS = re.compile(r"[\s,]*")
# Not strict, so that a raw tab or line break in a string is read as one.
_decoder = json.JSONDecoder(strict=False)


def from_lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        try:
            record = _decoder.decode(line.rstrip(", \t\r\n"))
        except ValueError:
            if line.strip():
                yield number, Fault.NOT_JSON
        except RecursionError:
            yield number, Fault.TOO_DEEP
        else:
            yield number, record if type(record) is dict else Fault.NOT_JSON


def from_array(text: Text, opening: re.Pattern[str]) -> Iterator[Record]:
    """The entries of the array whose bracket ends `opening`. Nothing shows where a broken entry ends."""
    buffer = text.read(LONGEST_RECORD)
    if not (found := opening.search(buffer)):
        raise Refused("The file does not hold a list of posts.")
    at = found.end()
    for number in count(1):
        if len(buffer) - at < LONGEST_RECORD and (more := text.read(LONGEST_RECORD)):
            buffer, at = buffer[at:] + more, 0
        at = _SEPARATORS.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer.startswith("]", at):
            return
        try:
            record, at = _decoder.raw_decode(buffer, at)
        except ValueError:
            raise Refused(
                f"Entry {number:,} is cut short, is not JSON, or is over {LONGEST_RECORD:,} characters."
            ) from None
        except RecursionError:
            raise Refused(f"Entry {number:,} is nested too deeply.") from None
        yield number, record if type(record) is dict else Fault.NOT_JSON


def read(records: Iterator[Record], kind: str, unit: str, options: Options) -> Source:
    top = list(islice(records, SAMPLE))
    sample = [record for _, record in top if isinstance(record, dict)]
    records = chain(top, records)
    if not sample:
        cause = "is nested too deeply" if top and top[0][1] is Fault.TOO_DEEP else "is not a JSON object"
        raise Refused(f"{unit.title()} {top[0][0]:,} {cause}." if top else "The file is empty.")
    if not (options.columns or options.labelled) and any(map(reddit.is_dumped, sample)):
        rows = ((n, record if isinstance(record, Fault) else reddit.post(record)) for n, record in records)
        return Source("Reddit dump", unit, rows)
    spellings: dict[str, str] = {}
    for key in chain.from_iterable(sample):
        spellings.setdefault(columns.plain(key), key)
    chosen = columns.choose(spellings.values(), options)
    return Source(kind, unit, _rows(records, options, chosen), chosen)


def _rows(records: Iterator[Record], options: Options, chosen: dict[str, str]) -> Iterator[Row]:
    # Each record has its own keys, and an optional one may first appear on the last line.
    picker = lru_cache(64)(lambda keys: columns.picker(keys, options, chosen))
    title = {**options.columns, **chosen}.get("title", "title")
    for number, record in records:
        if isinstance(record, Fault):
            yield number, record
            continue
        # pandas writes null for the empty text of a post that is all in its title.
        if record.get(chosen["text"], "") is None and record.get(title):
            record[chosen["text"]] = ""
        yield number, picker(tuple(record))([*record.values(), None])
