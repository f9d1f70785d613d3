"""Checks a whole file, and then turns its rows into posts, by the same limits as the API."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from typing import Any

from triage import incoming
from triage.connectors.files import dates
from triage.connectors.files.formats import open_source
from triage.connectors.files.options import Options, Question, Unsettled
from triage.connectors.files.rows import CREATED_AT, EDITED_AT, Fault, Source, Values
from triage.errors import Refused
from triage.incoming import IncomingPost

PROGRESS_EVERY = 20_000

_PRINTABLE = re.compile(incoming.PRINTABLE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINK = re.compile(incoming.LINK)
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")
_COUNT = re.compile(r"(\d{1,10}(?:[.,]00?)?|\d(?:[.,]\d+)?[eE]\+?0?\d)|(\d{1,3}(?:[,.'\s]\d{3}){1,3})")
# How databases and spreadsheets write that a post was never edited.
_NEVER = re.compile(r"[-0: ]*|null|none|na[nt]?|#?n/a|\\N|false", re.IGNORECASE)


@dataclass(frozen=True)
class CheckedFile:
    """A file that has been read to its end, and that can be read in only one way."""

    path: Path
    options: Options
    source: Source
    rows: int
    date_order: str
    zone: tzinfo | None

    def posts(self, owner: str) -> Iterator[tuple[int, IncomingPost | Fault]]:
        with open_source(self.path, self.options) as source:
            for number, row in source.rows:
                yield (
                    number,
                    row if isinstance(row, Fault) else as_post(row, self.date_order, self.zone, owner),
                )


def check(path: Path, options: Options, progress: Callable[[int], None] = lambda rows: None) -> CheckedFile:
    """Raises Unsettled with questions for the user, or Refused."""
    if options.time_zone:
        dates.zone_named(options.time_zone)
    with open_source(path, options) as source:
        _check_owner(source, options.member)
        survey, rows, undated = dates.Survey(source.unit), 0, 0
        for rows, (number, row) in enumerate(source.rows, 1):
            if not isinstance(row, Fault):
                undated = undated or number
                survey.see(number, row[CREATED_AT])
                if row[EDITED_AT]:
                    survey.see(number, row[EDITED_AT])
            if not rows % PROGRESS_EVERY:
                progress(rows)
    if undated and not survey.readable:
        raise Refused(
            f"No date can be read, from {source.unit} {undated:,} on. "
            "Check which column holds them, or write them like 2026-03-14T09:30:00Z."
        )
    return CheckedFile(path, options, source, rows, *survey.settle(options))


def _check_owner(source: Source, member: str) -> None:
    if member and source.owner is None:
        raise Refused("A member is given only for one person’s archive. This file names its own members.")
    if member and not as_id(member):
        raise Refused(f"A member id has 1 to {incoming.LONGEST_ID} printable characters.")
    if source.owner == () and not member:
        reason = "The file is one person’s, and does not say whose."
        raise Unsettled(Question("member", "Their member id, as on the consent list", reason))


def as_post(row: Values, order: str, zone: tzinfo | None, owner: str = "") -> IncomingPost | Fault:
    post_id, member, text, created, title, edited, thread, reply_to, url, likes, shares = row
    if not (checked_id := as_id(post_id)):
        return Fault.ROUNDED_ID if _is_rounded(post_id) else Fault.BAD_ID
    if not (checked_member := owner or as_id(member)):
        return Fault.ROUNDED_ID if _is_rounded(member) else Fault.BAD_MEMBER
    if (words := _words(text)) is None or (heading := "" if title is None else _words(title)) is None:
        return Fault.NO_TEXT
    if not (created_at := dates.read(created, order, zone)):
        return Fault.BAD_DATE
    edited_at = None
    if edited and not _NEVER.fullmatch(str(edited).strip()):
        edited_at = dates.read(edited, order, zone)
        if not edited_at:
            return Fault.BAD_EDIT_DATE
        # Also "never": the first day of an epoch. Intake would take it for now, and so the post for live.
        if edited_at.year <= 1970:
            edited_at = None
    # As in the API, a post is worth keeping without these.
    return IncomingPost(
        checked_id,
        checked_member,
        words,
        created_at,
        heading,
        edited_at,
        "" if thread is None else as_id(thread),
        "" if reply_to is None else as_id(reply_to),
        _link(url) if url else "",
        None if likes is None else _count(likes),
        None if shares is None else _count(shares),
    )


def as_id(value: Any) -> str:
    """Empty if the value cannot be an id."""
    if type(value) is not str:
        is_whole = type(value) is int or (type(value) is float and value.is_integer() and value < 1e15)
        return as_id(str(int(value))) if is_whole else ""
    value = value.strip()
    # pandas and spreadsheets write 12 as 12.0, which would make a second post, or a stranger.
    if value.endswith(".0") and value[:-2].isdecimal():
        value = value[:-2]
    if len(value) > incoming.LONGEST_ID or ("+" in value and _is_rounded(value)):
        return ""
    return value if value.isprintable() or (_PRINTABLE.match(value) and not _SURROGATE.search(value)) else ""


def _is_rounded(value: Any) -> bool:
    """A spreadsheet turns a long id into 1.23457E+18, and so makes many ids one."""
    return value >= 1e15 if type(value) is float else bool(_ROUNDED.fullmatch(str(value).strip()))


def _words(value: Any) -> str | None:
    # A spreadsheet turns a post of "100" or "3/4" into a number or a date.
    return value if type(value) is str else None if isinstance(value, list | dict | None) else str(value)


def _link(value: Any) -> str:
    link = str(value).strip()
    fits = len(link) <= incoming.LONGEST_LINK and _LINK.match(link) and not _SURROGATE.search(link)
    return link if fits else ""


def _count(value: Any) -> int | None:
    if not (found := _COUNT.fullmatch(str(value).strip())):
        return None
    number = round(float(found[1].replace(",", "."))) if found[1] else int(re.sub(r"\D", "", found[2]))
    return number if number < incoming.COUNTS_BELOW else None
