"""CSV and TSV, as spreadsheets and people save them."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from triage.connectors.files import columns, dates
from triage.connectors.files.options import Options
from triage.connectors.files.rows import CREATED_AT, Fault, Row, Source, Values
from triage.connectors.files.streams import LONGEST_RECORD
from triage.errors import Refused

DELIMITERS = ",;\t|"
MOST_READ_AGAIN = 25 * LONGEST_RECORD

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


def read(lines: Iterator[str], options: Options) -> Source:
    top = list(islice(lines, columns.HEADER_WITHIN))
    ways = [(number, delimiter) for number in range(len(top)) for delimiter in DELIMITERS]
    # Only the start of a long line: a header is short, and so the search is.
    cells = [next(csv.reader([top[n][:20_000]], delimiter=d, skipinitialspace=True), []) for n, d in ways]
    found = columns.find_header(cells, options)
    (number, delimiter), header = ways[found], cells[found]
    chosen = columns.choose(header, options)
    spaced = top[number].count(f"{delimiter} ") >= top[number].count(delimiter)
    table = _Table(delimiter, spaced, len(header), columns.picker(header, options, chosen))
    rows = table.rows(chain(top[number + 1 :], lines), number + 2)
    return Source("TSV" if delimiter == "\t" else "CSV", "line", rows, chosen)


class _Table:
    """A stray quote makes a CSV reader take the next rows for part of one cell.

    So the lines of each record are kept. If the record is broken, its first line is left out and the others
    are read again.
    """

    def __init__(
        self, delimiter: str, spaced: bool, width: int, pick: Callable[[Sequence[Any]], Values]
    ) -> None:
        self.delimiter, self.spaced, self.width, self.pick = delimiter, spaced, width, pick
        self.date_column: int = pick(range(width + 1))[CREATED_AT]
        self.taken: list[str] = []
        self.again: deque[str] = deque()
        self.read_again = 0

    def rows(self, lines: Iterator[str], number: int) -> Iterator[Row]:
        taken, width = self.taken, self.width
        while True:
            reader = csv.reader(
                self._feed(lines), delimiter=self.delimiter, skipinitialspace=self.spaced, strict=True
            )
            try:
                for cells in reader:
                    if len(taken) > 1 and self._hides_rows():
                        if len(cells) != width:
                            break
                        # Neither reading is safe: each could put one person's words under another's name.
                        yield from ((number + offset, Fault.JOINED_ROWS) for offset in range(len(taken)))
                    elif len(cells) == width and cells[self.date_column].strip():
                        yield number, self.pick([*cells, None])
                    elif "".join(cells).strip():
                        yield number, self._uneven(cells)
                    number += len(taken)
                    taken.clear()
                else:
                    return
            except csv.Error:
                pass
            yield number, self._recover(number)
            number += 1

    def _feed(self, lines: Iterator[str]) -> Iterator[str]:
        taken, size = self.taken, 0
        while line := self.again.popleft() if self.again else next(lines, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > LONGEST_RECORD:
                raise csv.Error
            yield line

    def _uneven(self, cells: list[str]) -> Values | Fault:
        if "".join(cells[self.width :]).strip():
            return Fault.EXTRA_CELLS
        return self.pick([*cells[: self.width], *[None] * (max(self.width - len(cells), 0) + 1)])

    def _recover(self, number: int) -> Values | Fault:
        first, *rest = self.taken
        self.taken.clear()
        self.again.extendleft(reversed(rest))
        self.read_again += sum(map(len, rest))
        if self.read_again > MOST_READ_AGAIN:
            raise Refused(f"The file has too many unclosed quotes to read. One is on line {number:,}.")
        # Many programs write TSV with no quoting at all, so there a quote can be just a character.
        cells = first.rstrip("\r\n").split(self.delimiter)
        if self.delimiter == "\t" and len(cells) == self.width:
            return self.pick([*cells, None])
        return Fault.BROKEN_QUOTE

    def _hides_rows(self) -> bool:
        return self._is_row(self.taken[0]) and any(map(self._is_row, self.taken[1:]))

    def _is_row(self, line: str) -> bool:
        """Whether the line has a date where a row would, counting from either end."""
        cells = line.split(self.delimiter)
        places = (self.date_column, self.date_column - self.width)
        return len(cells) >= self.width and any(dates.is_date(cells[at].strip().strip('"')) for at in places)
