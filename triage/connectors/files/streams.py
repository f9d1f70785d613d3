"""Turns a file into bytes, text and lines, within limits."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from triage.connectors.files.options import Question, Unsettled
from triage.errors import Refused

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LONGEST_RECORD = 2_000_000
"""Characters in a line, a row or an entry."""
MOST_UNPACKED = 50 * 10**9
MOST_GROWTH = 200
ALWAYS_UNPACKED = 50 * 10**6
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)

ENCODINGS = (
    ("cp1252", "Western European (Windows-1252), which is Excel’s plain “CSV”"),
    ("cp1250", "Central European (Windows-1250)"),
    ("cp1251", "Cyrillic (Windows-1251)"),
    ("mac_roman", "Western European (old Mac)"),
    ("utf-8", "UTF-8, with damaged characters shown as �"),
)

_UNPACKERS: dict[tuple[bytes, ...], Callable[[Path], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    (b"BZh9",): bz2.open,
    (b"\xfd7zXZ",): lzma.open,
    # The second starts a skippable frame. Reddit's dumps are packed with a window of 2 GB.
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): partial(
        zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}
    ),
}


def check_unpacked(size: int, packed: int) -> None:
    limit = min(MOST_UNPACKED, max(ALWAYS_UNPACKED, MOST_GROWTH * packed))
    if size > limit:
        raise Refused(f"The file unpacks to more than {limit // 10**6:,} MB, the limit for one of its size.")


class _Unpacking(io.RawIOBase):
    def __init__(self, stream: IO[bytes], packed: int) -> None:
        self.stream, self.packed, self.size = stream, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.size += len(data)
        check_unpacked(self.size, self.packed)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self.stream.close()
        super().close()


def open_bytes(path: Path) -> io.BufferedReader:
    with path.open("rb") as file:
        head = file.read(8)
    unpack = next((unpack for magic, unpack in _UNPACKERS.items() if head.startswith(magic)), None)
    return _buffered(unpack(path) if unpack else path.open("rb"), path.stat().st_size)


def open_member(archive: zipfile.ZipFile, name: str) -> io.BufferedReader:
    info = archive.getinfo(name)
    if info.flag_bits & 1:
        raise Refused("The zip file has a password. Unpack it first.")
    # The stated size can be trusted: zipfile reads no further.
    check_unpacked(info.file_size, info.compress_size)
    try:
        return _buffered(archive.open(info), info.compress_size)
    except NotImplementedError:
        raise Refused("The zip file is packed in a way that Lantern cannot read. Unpack it first.") from None


def _buffered(stream: IO[bytes], packed: int) -> io.BufferedReader:
    return io.BufferedReader(_Unpacking(stream, packed), 2**16)


class Text:
    """UTF-8, or what a byte-order mark or the user says."""

    def __init__(self, stream: io.BufferedReader, encoding: str = "") -> None:
        head = stream.peek()
        self.encoding = encoding or json.detect_encoding(head)
        errors = "strict"
        try:
            if encoding and codecs.lookup(encoding).name == "utf-8":
                self.encoding, errors = "utf-8-sig", "replace"
            self._file = io.TextIOWrapper(stream, self.encoding, errors, newline="")
        except LookupError:
            raise Refused(f"There is no encoding called {encoding}.") from None
        self.start = head.decode(self.encoding, "replace").lstrip()
        """Enough to tell the format by."""

    def lines(self) -> Iterator[str]:
        number = 0
        try:
            for number, line in enumerate(iter(partial(self._file.readline, LONGEST_RECORD + 1), ""), 1):
                if len(line) > LONGEST_RECORD:
                    raise Refused(f"Line {number:,} is over the limit of {LONGEST_RECORD:,} characters.")
                yield line
        except UnicodeDecodeError as error:
            number += 1 + error.object.count(b"\n", 0, error.start)
            raise self._undecodable(f"Line {number:,}") from None
        except UnicodeError:
            raise self._undecodable("The file") from None

    def read(self, size: int) -> str:
        try:
            return self._file.read(size)
        except UnicodeError:
            raise self._undecodable("The file") from None

    def _undecodable(self, where: str) -> Unsettled:
        reason = f"{where} is not {self.encoding.removesuffix('-sig').upper()} text."
        return Unsettled(Question("encoding", "How was the file saved?", reason, ENCODINGS))
