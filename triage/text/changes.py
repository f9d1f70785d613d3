"""Plain notes on how a member's last 30 days differ from the six months before.

Posts come in bursts, so what is counted is days. A note needs a rate that has at least doubled or halved, and
Fisher's exact test, corrected for the number of things among which that kind of note chooses.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import comb

from django.utils import timezone

from classifiers.contract import EMOTIONS, STRESSOR_CATEGORIES, Level
from triage.text.labels import stressor_label

LATELY, BEFORE = 30, 180
FEWEST_DAYS_BEFORE, SHORTEST_PAST, FEWEST_DAYS_LATELY = 10, 45, 4
CHANCE = 0.01
QUIET_HOURS = 6
_STARTS = range(0, 24, 2)
_NUMBERS = {2: "twice", 3: "three times", 4: "four times", 5: "five times"}


@dataclass
class Day:
    """A day on which the member posted."""

    ago: int
    hours: set[int] = field(default_factory=set)
    """In UTC. Empty if its posts came with a date and no time."""
    marks: set[str] = field(default_factory=set)
    answered: bool | None = None
    """None while it is too soon to say."""


@dataclass(frozen=True)
class Note:
    what: str
    why: str


@dataclass(frozen=True)
class Shift:
    """On how many days something held, and of how many."""

    lately: int
    of_lately: int
    before: int
    of_before: int

    @property
    def chance(self) -> float:
        """Of at least this many lately, if nothing had changed. scipy is too heavy for a web process."""
        held = self.lately + self.before
        tail = range(self.lately, min(held, self.of_lately) + 1)
        ways = sum(comb(self.of_lately, days) * comb(self.of_before, held - days) for days in tail)
        return ways / comb(self.of_lately + self.of_before, held)

    def rose(self, among: int = 1) -> bool:
        doubled = self.lately * self.of_before >= 2 * self.before * self.of_lately
        return self._enough and doubled and self.chance * among < CHANCE

    def fell(self) -> bool:
        return self._enough and Shift(self.before, self.of_before, self.lately, self.of_lately).rose()

    @property
    def _enough(self) -> bool:
        return min(self.of_lately, self.of_before) >= FEWEST_DAYS_LATELY

    @property
    def how_often(self) -> str:
        """A ratio to only one or two days would be mostly chance."""
        times = self.lately * self.of_before // (self.before * self.of_lately) if self.before > 2 else 0
        return f"{_NUMBERS[times]} as often" if times in _NUMBERS else "far more often"

    def __str__(self) -> str:
        return (
            f"On {self.lately or 'none'} of the {self.of_lately} days on which they posted lately, "
            f"against {self.before or 'none'} of {self.of_before} before."
        )


def notes(days: Sequence[Day], now: datetime) -> list[Note] | None:
    """None if the member's past is too thin to compare with."""
    before = [day.ago for day in days if day.ago >= LATELY]
    if len(before) < FEWEST_DAYS_BEFORE or max(before) - LATELY < SHORTEST_PAST:
        return None
    # The first day is left out: it has a post by definition.
    active = Shift(len(days) - len(before), LATELY, len(before) - 1, max(before) - LATELY)
    found = [*_risk(days), *_quiet_hours(days, now), *_replies(days), *_activity(active), *_themes(days)]
    return found if found or active.lately >= FEWEST_DAYS_LATELY else None


def _shift(days: Sequence[Day], holds: Callable[[Day], object]) -> Shift:
    lately = [bool(holds(day)) for day in days if day.ago < LATELY]
    before = [bool(holds(day)) for day in days if day.ago >= LATELY]
    return Shift(sum(lately), len(lately), sum(before), len(before))


def _marked(days: Sequence[Day], *marks: str) -> Shift:
    """Among the days with a post that the model could read."""
    scored = [day for day in days if any(f"level {level}" in day.marks for level in Level)]
    return _shift(scored, lambda day: day.marks.intersection(marks))


def _risk(days: Sequence[Day]) -> Iterator[Note]:
    shift = _marked(days, *(f"level {level}" for level in Level if level != Level.NONE))
    if shift.rose():
        yield Note(f"Posts with signs of risk {shift.how_often}", str(shift))


def _themes(days: Sequence[Day]) -> Iterator[Note]:
    for category in STRESSOR_CATEGORIES:
        shift = _marked(days, f"stressor {category}")
        if category != "other" and shift.rose(among=len(STRESSOR_CATEGORIES)):
            yield Note(f"“{stressor_label(category)}” comes up {shift.how_often}", str(shift))
    for emotion in EMOTIONS:
        if (shift := _marked(days, f"emotion {emotion}")).rose(among=len(EMOTIONS)):
            yield Note(f"Words of {emotion} {shift.how_often}", str(shift))


def _activity(shift: Shift) -> Iterator[Note]:
    why = (
        f"Lantern has posts from {shift.lately or 'none'} of the last {LATELY} days, "
        f"against {shift.before} of the {shift.of_before} before."
    )
    if shift.rose():
        yield Note(f"Posting {shift.how_often}", why)
    elif shift.fell():
        yield Note("Posting much less" if shift.lately else "Posts have stopped", why)


def _replies(days: Sequence[Day]) -> Iterator[Note]:
    shift = _shift([day for day in days if day.answered is not None], lambda day: day.answered)
    if shift.fell():
        what = "Fewer replies from others" if shift.lately else "Replies from others have stopped"
        yield Note(
            what,
            f"Someone answered {str(shift).lower()} Lantern sees only the replies of members who consent.",
        )


def _quiet_hours(days: Sequence[Day], now: datetime) -> Iterator[Note]:
    """Nobody knows the member's time zone, so every stretch in which they used to post little is tried."""
    timed = [day for day in days if day.hours]
    shifts = {start: _within(timed, start) for start in _STARTS}
    usual = sum(shift.before for shift in shifts.values()) / len(shifts)
    risen = [s for s, shift in shifts.items() if shift.before <= usual / 2 and shift.rose(among=len(shifts))]
    if not risen:
        return
    start = min(risen, key=lambda start: (shifts[start].chance, -_centred(timed, start)))
    begins = timezone.localtime(now.replace(hour=start, minute=0))
    ends = begins + timedelta(hours=QUIET_HOURS)
    # Their quiet hours are called night only where the reader's clock agrees.
    when = "at night" if begins.hour >= 22 or begins.hour <= 2 else "in their usual quiet hours"
    why = f"Between {begins:%H:%M} and {ends:%H:%M} your time, when they used to be quiet. {shifts[start]}"
    yield Note(f"Posting {when} {shifts[start].how_often}", why)


def _within(days: Sequence[Day], start: int) -> Shift:
    return _shift(days, lambda day: any((hour - start) % 24 < QUIET_HOURS for hour in day.hours))


def _centred(days: Sequence[Day], start: int) -> int:
    """How near the middle of a stretch the recent posts lie."""
    offsets = [(hour - start) % 24 for day in days if day.ago < LATELY for hour in day.hours]
    return sum(max(min(offset + 1, QUIET_HOURS - offset), 0) for offset in offsets)
