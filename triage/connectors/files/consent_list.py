"""The list of consenting members: one id a line."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from triage.connectors.files import columns
from triage.connectors.files.formats import readable
from triage.connectors.files.options import Unsettled
from triage.connectors.files.posts import as_id
from triage.connectors.files.streams import Text, open_bytes
from triage.errors import Refused

_HEADINGS = {"id", "members", *chain.from_iterable(columns.USUAL["member"])}
# Excel's note of its separator, once that is stripped, and how a CSV writer spells an empty row.
_NOTHING = ("", "sep=", '""')
_TABLE = (
    "The consent list must have one member id a line and nothing else, but line {:,} has several columns."
)


def check(path: Path) -> None:
    """Refuses a table: its rows would be stored as ids, and it may be the file of posts, or hold refusals."""
    lines, divided, first = 0, 0, 0
    for number, line in _lines(path):
        lines += 1
        if not line.startswith('"') and any(mark in line for mark in ",;\t"):
            divided, first = divided + 1, first or number
        cells = next(csv.reader([line.replace(";", ",").replace("\t", ",")]))
        is_header = lines == 1 and len(cells) > 1 and columns.KNOWN.intersection(map(columns.plain, cells))
        if is_header or (line.startswith('"') and len(cells) > 1):
            raise Refused(_TABLE.format(number))
        if not as_id(_unquoted(line)):
            raise Refused(f"Line {number:,} of the consent list is not a member id.")
    if divided * 2 > lines:
        raise Refused(_TABLE.format(first) + " Put an id that has a comma in double quotes.")


def member_ids(path: Path) -> Iterator[str]:
    for place, (_, line) in enumerate(_lines(path)):
        if place or columns.plain(line) not in _HEADINGS:
            yield as_id(_unquoted(line))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with readable(path, "consent list"), open_bytes(path) as stream:
        try:
            for number, line in enumerate(Text(stream).lines(), 1):
                # A spreadsheet pads each line with separators.
                if (line := line.strip().rstrip(",;\t ")) not in _NOTHING:
                    yield number, line
        except Unsettled as error:
            raise Refused(f"The consent list must be plain text, saved as UTF-8. {error}") from None


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line.startswith('"') and line.endswith('"') else line
