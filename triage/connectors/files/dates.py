"""Dates in their many spellings. An order of day and month, or a time zone, is never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from triage.connectors.files.options import Options, Question, Unsettled
from triage.errors import Refused

ORDERS = {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"}
ANY_ORDER = ""
LONGEST_DATE = 80

_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?", re.ASCII)
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)(?:\.?,? +|T|$)(.*)", re.ASCII)
_CLOCK = re.compile(
    r"(?:at )?(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE
)
_TIME_OF_DAY = re.compile(r"\d\d?(?:[:.]\d\d|\s?[ap]\.? ?m)", re.IGNORECASE)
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


def is_date(text: str) -> bool:
    return bool(readings(text))


def joined(day: Any, clock: Any) -> Any:
    """A day and a time of day from two cells, as one value. A day that has its own time stays as it is."""
    if not _TIME_OF_DAY.match(str(clock).strip()):
        return day
    found = readings(day)
    if not found or any(moment.tzinfo or moment.time() != time() for moment in found.values()):
        return day
    both = f"{found[ANY_ORDER].date() if ANY_ORDER in found else day} {clock}"
    return both if is_date(both) else day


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


def _with_zone(value: Any) -> datetime | None:
    """The usual case, at a tenth of the cost."""
    try:
        moment = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    return moment if moment.tzinfo else None


@lru_cache
def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo("UTC" if name.upper() == "UTC" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refused(f"There is no time zone called {name}. Use a name like Europe/London or UTC.") from None


def read(value: Any, order: str, zone: tzinfo | None) -> datetime | None:
    if moment := _with_zone(value):
        return moment
    found = readings(value)
    moment = found.get(ANY_ORDER) or found.get(order)
    if moment is None or moment.tzinfo:
        return moment
    return moment.replace(tzinfo=zone) if zone else None


class Survey:
    """Sees every date of a file before any is used, since the one that shows the order may be the last."""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.readable = 0
        self.zoneless = ""
        self.examples: dict[frozenset[str], str] = {}
        """One for each set of orders that a date fits."""
        self.ambiguous: dict[frozenset[str], tuple[str, dict[str, datetime]]] = {}
        """One for each pair of orders that read a date differently."""

    def see(self, number: int, value: Any) -> None:
        if _with_zone(value):
            self.readable += 1
        elif found := readings(value):
            self.readable += 1
            example = f"“{value}” ({self.unit} {number:,})"
            if not self.zoneless and not next(iter(found.values())).tzinfo:
                self.zoneless = example
            if ANY_ORDER not in found:
                self.examples.setdefault(frozenset(found), example)
                for pair in (frozenset((a, b)) for a in found for b in found if found[a] < found[b]):
                    self.ambiguous.setdefault(pair, (example, found))

    def settle(self, options: Options) -> tuple[str, tzinfo | None]:
        """The order and the zone to read the file with."""
        fitting = [order for order in ORDERS if all(order in orders for orders in self.examples)]
        questions = [question] if (question := self._about_order(options.date_order, fitting)) else []
        if self.zoneless and not options.time_zone:
            reason = f"The time {self.zoneless} has no time zone that Lantern can be sure of."
            questions.append(Question("time_zone", "Which time zone are the times in?", reason))
        if questions:
            raise Unsettled(*questions)
        return options.date_order or fitting[0], zone_named(options.time_zone) if options.time_zone else None

    def _about_order(self, given: str, fitting: list[str]) -> Question | None:
        label = "Which comes first in the dates?"
        if given and fitting and given not in fitting:
            example = next(example for orders, example in self.examples.items() if given not in orders)
            reason = f"The date {example} cannot be {given}."
            return Question("date_order", label, reason, [(order, ORDERS[order]) for order in fitting])
        if given:
            return None
        if not fitting:
            examples = " and ".join(self.examples[orders] for orders in sorted(self.examples, key=len)[:2])
            reason = f"The dates {examples} are in different orders. Rows that do not fit will be left out."
            return Question("date_order", label, reason, list(ORDERS.items()))
        for pair, (example, found) in self.ambiguous.items():
            if pair <= set(fitting):
                choices = [(o, f"{ORDERS[o]}: {found[o].day} {found[o]:%B %Y}") for o in fitting]
                return Question(
                    "date_order", label, f"The date {example} could be {' or '.join(fitting)}.", choices
                )
        return None
