"""The timeline's numbers, once: timeline.js draws them, and the page sets them out as a table."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.urls import reverse

from triage.models import Level, Member
from triage.selectors.timeline import Timeline, after
from triage.text.labels import stressor_label

_LEVELS = {**dict(reversed(Level.choices)), "unscored": "Not scored"}


@dataclass(frozen=True)
class Series:
    key: str
    name: str
    counts: list[int]


@dataclass
class TimelineChart:
    timeline: Timeline
    member: Member

    @cached_property
    def panels(self) -> dict[str, list[Series]]:
        """Levels gravest first, and the others commonest first."""
        levels = {series.key: series for series in self._series("level")}
        return {
            "levels": [levels[key] for key in _LEVELS if key in levels],
            "stressors": self._series("stressor"),
            "emotions": self._series("emotion"),
        }

    def _series(self, kind: str) -> list[Series]:
        label = {"level": _LEVELS.__getitem__, "stressor": stressor_label, "emotion": str.capitalize}[kind]
        marks = {tuple(mark.split()): counts for mark, counts in self.timeline.counts.items()}
        found = [Series(key, label(key), counts) for (of, key), counts in marks.items() if of == kind]
        return sorted(found, key=lambda series: (-sum(series.counts), series.name))

    @cached_property
    def periods(self) -> list[dict[str, str]]:
        find, unit = reverse("member_find_post", args=[self.member.pk]), self.timeline.unit
        return [
            {
                "name": _name(start, unit),
                "tick": _tick(start, unit),
                "url": f"{find}?before={after(start, unit)}",
            }
            for start in self.timeline.starts
        ]

    @property
    def data(self) -> dict[str, Any]:
        panels = {name: [vars(series) for series in panel] for name, panel in self.panels.items()}
        return {"unit": self.timeline.unit, "periods": self.periods, **panels}

    @property
    def rows(self) -> list[tuple[dict[str, str], list[str]]]:
        """The periods with a post, newest first, each with a cell for each panel."""
        rows = []
        for place, period in enumerate(self.periods):
            cells = [
                ", ".join(
                    f"{series.name}: {series.counts[place]}" for series in panel if series.counts[place]
                )
                for panel in self.panels.values()
            ]
            if any(cells):
                rows.append((period, cells))
        return rows[::-1]


def _tick(start: date, unit: str) -> str:
    if unit in ("day", "week"):
        return f"{start.day} {start:%b}"
    return f"{start:%Y}" if unit == "year" else f"{start:%b %Y}"


def _name(start: date, unit: str) -> str:
    return {
        "day": f"{start.day} {start:%b %Y}",
        "week": f"Week of {start.day} {start:%b %Y}",
        "month": f"{start:%B %Y}",
        "quarter": f"Three months from {start:%B %Y}",
        "year": f"{start:%Y}",
    }[unit]
