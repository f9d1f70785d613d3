"""Dates in their many spellings. An order of day and month, or a time zone, is never guessed."""

import re
from datetime import datetime, time, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from classifiers.contract import ANY_ORDER, readings
from triage.connectors.files.options import Options, Question, Unsettled
from triage.errors import Refused

ORDERS = {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"}

_TIME_OF_DAY = re.compile(r"\d\d?(?:[:.]\d\d|\s?[ap]\.? ?m)", re.IGNORECASE)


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
