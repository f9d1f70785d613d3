"""Readers for the data sets that the models learn from and are measured on."""

import gzip
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]

OWN_DATA = Path(__file__).parent / "data"
"""The invented posts, model labels and behavioural suite that ship with the package."""


class DataError(Exception):
    """Input is missing or malformed."""


def read_set(folder: Path, name: str, split: str | None = None, optional: bool = False) -> list[Row]:
    path = folder / f"{name}.jsonl.gz"
    if not path.is_file():
        if optional:
            return []
        raise DataError(f"{folder} has no {path.name}.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if split in (None, row.get("split"))]


def read_own(pattern: str) -> list[Row]:
    """The rows of the package's own files that match a pattern such as `written/*`."""
    paths = sorted(OWN_DATA.glob(f"{pattern}.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines() if line.strip()]


def join_title(title: str, text: str) -> str:
    """The one string that a model reads, and in which labels count their offsets."""
    return f"{title}\n\n{text}" if title else text


def in_held_out_fold(row: Row) -> bool:
    """A fifth of a train split, which stands in for dev in the sets that have none."""
    return int(row["id"], 16) % 5 == 0
