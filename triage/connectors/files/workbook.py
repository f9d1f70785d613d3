"""Excel workbooks.

openpyxl reads the structure, the styles and the cells. Its own loops keep every string and a trace of every
row in memory, so the two loops over the large parts are here.
"""

import tempfile
from array import array
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from django.conf import settings
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from triage.connectors.files import columns
from triage.connectors.files.options import Options, Question, Unsettled
from triage.connectors.files.rows import Row, Source
from triage.connectors.files.streams import LONGEST_RECORD, open_member
from triage.errors import Refused

DEEPEST = 30
LARGEST_STRUCTURE = 20 * 10**6
_NS = f"{{{SHEET_MAIN_NS}}}"
_STRUCTURE = ("[Content_Types].xml", "workbook.xml", "styles.xml", ".rels")
_DAMAGE = (KeyError, IndexError, ValueError, TypeError, ParseError)
_DAMAGED = "The workbook is damaged. Open it and save it again, as .xlsx or CSV."

Cells = Iterator[tuple[int, list[Any]]]


def is_workbook(archive: ZipFile) -> bool:
    return "[Content_Types].xml" in archive.namelist()


def read(path: Path, archive: ZipFile, options: Options, cleanup: ExitStack) -> Source:
    # These parts are read whole.
    structure = (p for p in archive.infolist() if p.filename.endswith(_STRUCTURE))
    if any(part.file_size > LARGEST_STRUCTURE for part in structure):
        raise Refused(
            f"The workbook’s styles or contents list unpack to over {LARGEST_STRUCTURE // 10**6} MB."
        )
    try:
        sheets = _sheets(path, archive, cleanup)
    except _DAMAGE:
        raise Refused(_DAMAGED) from None
    tops = {name: list(islice(cells, columns.HEADER_WITHIN)) for name, cells in sheets.items()}
    name = _sheet_name({name: [row for _, row in top] for name, top in tops.items() if top}, options)
    found = columns.find_header([row for _, row in tops[name]], options)
    header = tops[name][found][1]
    chosen = columns.choose(header, options)
    rows = _rows(chain(tops[name][found + 1 :], sheets[name]), header, options, chosen)
    return Source("Excel workbook", "row", rows, chosen)


def _sheet_name(tops: dict[str, list[list[Any]]], options: Options) -> str:
    if not tops:
        raise Refused("The workbook is empty.")
    if options.sheet in tops:
        return options.sheet
    naming = {name: max(len(set(map(columns.plain, r)) & columns.KNOWN) for r in tops[name]) for name in tops}
    likely = [name for name in tops if naming[name] >= 3] or list(tops)
    if len(likely) == 1 and not options.sheet:
        return likely[0]
    reason = f"There is no sheet called “{options.sheet}”." if options.sheet else "It has several sheets."
    raise Unsettled(Question("sheet", "Which sheet holds the posts?", reason, [(n, n) for n in tops]))


def _rows(cells: Cells, header: list[Any], options: Options, chosen: dict[str, str]) -> Iterator[Row]:
    pick = columns.picker(header, options, chosen)
    for number, row in cells:
        yield number, pick([*row, *[""] * (len(header) - len(row)), None])


def _sheets(path: Path, archive: ZipFile, cleanup: ExitStack) -> dict[str, Cells]:
    book = ExcelReader(cleanup.enter_context(path.open("rb")), read_only=True, keep_links=False)
    book.read_manifest()
    book.read_workbook()
    apply_stylesheet(book.archive, book.wb)
    scratch = tempfile.TemporaryFile(dir=settings.HOME.uploads)  # noqa: SIM115
    strings = _Strings(cleanup.enter_context(scratch))
    if part := book.package.find(SHARED_STRINGS):
        for item in _elements(archive, part.PartName[1:], "si"):
            strings.add(
                "".join(t.text or "" for t in item.findall(f"{_NS}t") + item.findall(f"{_NS}r/{_NS}t"))
            )
    return {
        sheet.name: _cells(
            _elements(archive, link.target, "row"),
            WorkSheetParser(None, strings, True, book.wb.epoch, book.wb._date_formats),
        )
        for sheet, link in book.parser.find_sheets()
    }


def _cells(rows: Iterator[Element], parser: WorkSheetParser) -> Cells:
    """The rows that hold something. A cell with an error, such as #NAME?, is None."""
    try:
        for element in rows:
            number, cells = parser.parse_row(element)
            parser.row_dimensions.clear()
            filled = {cell["column"]: _value(cell) for cell in cells if cell["value"] is not None}
            if any(str(value).strip() for value in filled.values()):
                yield number, [filled.get(column, "") for column in range(1, max(filled) + 1)]
    except _DAMAGE:
        raise Refused(_DAMAGED) from None


def _value(cell: dict[str, Any]) -> Any:
    value = cell["value"]
    if isinstance(value, str):
        return None if cell["data_type"] == "e" else unescape(value)
    # Excel keeps 15 digits. As a float, a longer number is later refused as an id.
    return float(value) if isinstance(value, int) and value >= 10**15 else value


def _elements(archive: ZipFile, part: str, tag: str) -> Iterator[Element]:
    """Each element with the tag. Whatever has been read is then dropped from the tree."""
    opened: list[Element] = []
    inside = False
    with open_member(archive, part) as stream:
        feed = _Feed(stream)
        for event, element in iterparse(feed, ("start", "end")):
            if event == "start":
                opened.append(element)
                inside = inside or element.tag == _NS + tag
                if len(opened) > DEEPEST:
                    raise Refused("The workbook is nested too deeply.")
                continue
            opened.pop()
            if element.tag == _NS + tag:
                yield element
                inside = False
            if opened and not inside:
                del opened[-1][:]
                feed.held = 0


class _Feed:
    """Counts the bytes that the parser has been given since it last dropped an element."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.held = stream, 0

    def read(self, size: int) -> bytes:
        self.held += size
        if self.held > LONGEST_RECORD:
            raise Refused(f"The workbook has a row over the limit of {LONGEST_RECORD:,} characters.")
        return self.stream.read(size)


class _Strings:
    """A workbook's table of strings, kept in a file that has no name."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.ends = file, array("q", [0])

    def add(self, text: str) -> None:
        self.ends.append(self.ends[-1] + self.file.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self.file.seek(self.ends[index])
        return self.file.read(self.ends[index + 1] - self.ends[index]).decode()
