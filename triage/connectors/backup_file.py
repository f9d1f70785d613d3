"""A backup's file: a line that names the format, a label in JSON, and then the encrypted dump.

The encryption authenticates the label too, and shows a changed, missing or added byte anywhere.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag
from pydantic import TypeAdapter

from triage.errors import Refused
from triage.keys import stream_key

FORMAT = b"Lantern backup 1\n"
BLOCK = 2**20


@dataclass(frozen=True)
class Label:
    made_at: int
    demo: bool
    keys: dict[str, str]
    ledger: str
    erasures: int
    """How many the ledger held."""
    migrations: list[str]

    @property
    def made(self) -> str:
        return f"{datetime.fromtimestamp(self.made_at, UTC):%Y-%m-%d %H:%M} UTC"


def write(path: Path, label: Label, dump: Iterable[bytes]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    head = FORMAT + json.dumps(asdict(label)).encode() + b"\n"
    encryptor = Cobblestone256Encryptor(stream_key(), head)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        with draft.open("wb") as file:
            file.write(head)
            file.writelines(map(encryptor.update, dump))
            file.write(encryptor.finalize())
            file.flush()
            os.fsync(file.fileno())
        path.touch(0o600, exist_ok=False)
        draft.replace(path)


class Reader:
    def __init__(self, file: BinaryIO) -> None:
        if file.read(len(FORMAT)) != FORMAT:
            raise Refused(f"{file.name} is not a backup that this version of Lantern can read.")
        self._file, line = file, file.readline(BLOCK)
        self._head = FORMAT + line
        try:
            self.label = TypeAdapter(Label).validate_json(line)
        except ValueError:
            raise self._damaged() from None

    def dump(self) -> Iterator[bytes]:
        self._file.seek(len(self._head))
        decryptor = Cobblestone256Decryptor(stream_key(), self._head)
        try:
            while block := self._file.read(BLOCK):
                yield decryptor.update(block)
            yield decryptor.finalize()
        except InvalidTag:
            raise self._damaged() from None

    def verify(self) -> None:
        for _ in self.dump():
            pass

    def _damaged(self) -> Refused:
        return Refused(f"{self._file.name} is damaged or cut short. Nothing was changed.")
