"""The many spellings of a date, which the app's imports and the models' files read alike."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any

ANY_ORDER = ""
LONGEST_DATE = 80

_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?", re.ASCII)
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)(?:\.?,? +|T|$)(.*)", re.ASCII)
_CLOCK = re.compile(
    r"(?:at )?(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE
)
# ISO 8601 would take the minutes of "21.30" for a fraction.
_DOTTED_CLOCK = re.compile(r"[ T]\d\d\.")
_ZONE = re.compile(
    r"(?P<clock>\d:\d\d(?:[.,]\d+)?(?: ?[AaPp][Mm])?) ?"
    r"(?:(?:UTC|GMT)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: \(.*\))?"
    r"|(?P<utc>Z|z|UTC|utc|GMT|UT)|(?!AM|PM)[A-Z]{3,5})(?= |$)"
)
# Not dateutil, which fills in a missing day or year, and takes longer than all else that is done to a row.
_DAY, _MONTH, _YEAR = (
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?",
    r"(?P<month>[a-z]{3,9})\.?",
    r"(?P<year>\d{4}|\d\d)",
)
_WEEKDAY, _THEN = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?", r"(?:,? (?P<clock>.+))?"
_NAMED = [
    re.compile(_WEEKDAY + spelling, re.IGNORECASE | re.ASCII)
    for spelling in (
        rf"{_DAY}[- /](?:of )?{_MONTH},?[- /]{_YEAR}{_THEN}",
        rf"{_MONTH}[- /]{_DAY},?[- /]{_YEAR}{_THEN}",
        rf"{_MONTH} {_DAY} (?P<clock>\S+) {_YEAR}",
        rf"(?P<year>\d{{4}})[- /]{_MONTH}[- /]{_DAY}{_THEN}",
    )
]
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for n in (3, 4, 9)}


def readings(value: Any) -> dict[str, datetime]:
    """What the value means in each order that it fits, or under ANY_ORDER. A reading may lack a zone."""
    if isinstance(value, datetime):
        return {ANY_ORDER: value}
    if type(value) not in (str, int, float):
        return {}
    # Split and joined, since spreadsheets put no-break spaces in dates.
    text = " ".join(str(value).split())
    with suppress(ValueError, OverflowError, OSError):
        return _readings(text) if 0 < len(text) <= LONGEST_DATE else {}
    return {}


def _readings(text: str) -> dict[str, datetime]:
    if _NUMBER.fullmatch(text):
        return {ANY_ORDER: _from_number(text)}
    if not _DOTTED_CLOCK.search(text):
        with suppress(ValueError):
            return {ANY_ORDER: datetime.fromisoformat(text)}
    text, zone = _without_zone(text)
    if numeric := _NUMERIC.fullmatch(text):
        return _in_each_order(numeric[1], numeric[3], numeric[4], _clock(numeric[5]).replace(tzinfo=zone))
    return {ANY_ORDER: _with_month_name(text).replace(tzinfo=zone)}


def _from_number(text: str) -> datetime:
    number = float(text.replace(",", "."))
    if "e" in text.lower():
        raise ValueError("A spreadsheet has rounded it.")
    if 20_000 <= number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if text.isdigit() and len(text) in (8, 14):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    for unit in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / unit < 10**10:
            return datetime.fromtimestamp(number / unit, UTC)
    raise ValueError("Not a time since 1970.")


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    """A name such as IST or CST means different things in different places, so it counts as no zone."""
    if not (found := _ZONE.search(text)):
        return text, None
    rest = text[: found.end("clock")] + text[found.end() :]
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return rest, timezone(offset if found["sign"] == "+" else -offset)
    return rest, UTC if found["utc"] else None


def _clock(text: str) -> time:
    if not (found := _CLOCK.fullmatch(text or "0")):
        raise ValueError("Not a time of day.")
    hour, half = int(found[1]), (found[5] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return time(hour, int(found[2] or 0), int(found[3] or 0), int((found[4] or "").ljust(6, "0")[:6]))


def _in_each_order(first: str, second: str, third: str, clock: time) -> dict[str, datetime]:
    ways = {
        "day-first": (third, second, first),
        "month-first": (third, first, second),
        ANY_ORDER if len(first) == 4 else "year-first": (first, second, third),
    }
    found = {}
    for order, (year, month, day) in ways.items():
        with suppress(ValueError):
            found[order] = datetime.combine(date(_year(year), int(month), int(day)), clock)
    return found


def _with_month_name(text: str) -> datetime:
    for spelling in _NAMED:
        if (found := spelling.fullmatch(text)) and (month := _MONTHS.get(found["month"].lower())):
            return datetime.combine(
                date(_year(found["year"]), month, int(found["day"])), _clock(found["clock"])
            )
    raise ValueError("Not a date.")


def _year(digits: str) -> int:
    if len(digits) == 1:
        raise ValueError("Not a year.")
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)
