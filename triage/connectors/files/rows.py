"""What every format gives: rows, each either a post's raw fields or a reason to leave it out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from triage.incoming import IncomingPost

FIELDS = tuple(each.name for each in fields(IncomingPost))
REQUIRED = FIELDS[:4]
LABELLED_FIELDS, LABELLED_REQUIRED = (*FIELDS, "level"), ("text", "created_at", "level")
CREATED_AT, EDITED_AT = FIELDS.index("created_at"), FIELDS.index("edited_at")


class Fault(StrEnum):
    BROKEN_QUOTE = "broken_quote"
    JOINED_ROWS = "joined_rows"
    EXTRA_CELLS = "extra_cells"
    NOT_JSON = "not_json"
    TOO_DEEP = "too_deep"
    BAD_ID = "bad_id"
    BAD_MEMBER = "bad_member"
    ROUNDED_ID = "rounded_id"
    NO_TEXT = "no_text"
    BAD_DATE = "bad_date"
    BAD_EDIT_DATE = "bad_edit_date"
    NO_AUTHOR = "no_author"
    NOT_THEIRS = "not_theirs"
    NOT_PUBLIC = "not_public"


Values = tuple[Any, ...]
"""In the order of `Options.fields`. None stands for a missing value."""
Row = tuple[int, Values | Fault]


@dataclass
class Source:
    format: str
    unit: str
    """What a row's number counts: line, row or entry."""
    rows: Iterator[Row]
    columns: Mapping[str, str] = field(default_factory=dict)
    owner: tuple[str, ...] | None = None
    """For one person's archive, the ids that they may go by. Its rows then have no member."""


def values(**given: Any) -> Values:
    return tuple(map(given.get, FIELDS))


def unescaped(text: Any) -> Any:
    """X and Reddit escape these three alone, so html.unescape would change what was typed."""
    if not isinstance(text, str):
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
