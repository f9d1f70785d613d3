"""Tells a file's format from its content, since names and endings are so often wrong."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from triage.connectors.files import delimited, json_records, mastodon, x_archive
from triage.connectors.files.options import Options
from triage.connectors.files.rows import Source
from triage.connectors.files.streams import DAMAGE, Text, open_bytes, open_member
from triage.errors import Refused

_ARRAY = re.compile(r'\A\s*(?:\{\s*"posts"\s*:\s*)?\[(?=\s*[]{[])')
_JSON_LINE = re.compile(r'\A\{|\A[^\n]*\n\s*\{\s*"')


@contextmanager
def open_source(path: Path, options: Options) -> Iterator[Source]:
    """Raises Refused, here or while the rows are read, if the file cannot be read as a whole."""
    with readable(path, "file of posts"), ExitStack() as cleanup:
        stream = cleanup.enter_context(open_bytes(path))
        if stream.peek().startswith((b"PK\3\4", b"PK\5\6")):
            yield _from_zip(path, cleanup.enter_context(ZipFile(path)), options, cleanup)
        else:
            yield _from_stream(stream, options)


@contextmanager
def readable(path: Path, what: str) -> Iterator[None]:
    # A pipe would be empty on the second pass.
    if not path.is_file():
        raise Refused(f"The {what} was not found, or is not an ordinary file.")
    try:
        yield
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise Refused(f"The {what} cannot be read: {cause}.") from None


def _from_zip(path: Path, archive: ZipFile, options: Options, cleanup: ExitStack) -> Source:
    # Importing openpyxl takes a quarter of a second, which no other format should pay.
    from triage.connectors.files import workbook

    names = [info.filename for info in archive.infolist() if not info.is_dir()]
    names = [name for name in names if not name.startswith("__MACOSX/")]
    if workbook.is_workbook(archive):
        return workbook.read(path, archive, options, cleanup)
    if x_archive.parts(archive, x_archive.TWEETS):
        return x_archive.read_archive(archive)
    wanted = [name for name in names if PurePosixPath(name).name == "outbox.json"] or names
    if len(wanted) != 1 or wanted[0].endswith(".js"):
        raise Refused(
            "This zip file is not an .xlsx workbook, an X archive with tweets.js, "
            "a Mastodon archive with outbox.json, or one packed file of posts."
        )
    return _from_stream(cleanup.enter_context(open_member(archive, wanted[0])), options)


def _from_stream(stream: io.BufferedReader, options: Options) -> Source:
    if stream.peek().startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.")
    if stream.peek()[257:262] == b"ustar":
        raise Refused("This is a tar archive. Unpack it, and import the file of posts (outbox.json, say).")
    text = Text(stream, options.encoding)
    if not text.start:
        raise Refused("The file is empty.")
    if text.start.startswith("window."):
        return x_archive.read_script(text)
    if text.start.startswith("{") and mastodon.ITEMS.search(text.start):
        return mastodon.read(text)
    if _ARRAY.match(text.start):
        return json_records.read(json_records.from_array(text, _ARRAY), "JSON", "entry", options)
    if _JSON_LINE.match(text.start):
        return json_records.read(json_records.from_lines(text.lines()), "JSON Lines", "line", options)
    return delimited.read(text.lines(), options)
