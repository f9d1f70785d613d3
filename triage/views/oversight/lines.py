"""An audit row in plain words, for the page and for the spreadsheet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from triage.models import AuditEntry, Cause, Event, Level, Outcome, Via, Why
from triage.models.alerts import ROTA_STEPS, WEEKDAYS
from triage.models.reviews import Purpose
from triage.selectors.audit_log import Names

EVENTS = {event.value: str(event.label).capitalize() for event in Event}
_CHOICES: dict[str, dict[str, Any]] = {
    "cause": dict(Cause.choices),
    "corrected_level": dict(Level.choices),
    "level": dict(Level.choices),
    "only_event": EVENTS,
    "outcome": dict(Outcome.choices),
    "purpose": dict(Purpose.choices),
    "via": dict(Via.choices),
    "why": dict(Why.choices),
}
_PEOPLE = ("user", "to", "only_person")
_LABELS = {
    "alert": "Page",
    "corrected_level": "Corrected to",
    "entry": "Clinical entry",
    "fields": "Changed",
    "level": "Shown as",
    "page": "Page of the history",
    "reading": "Reason number",
    "revision": "Revision",
    "revisions": "Ids of the revisions shown",
    "single_sign_on": "Single sign-on",
    "user": "Person",
    "via": "Through",
    "what": "Of",
    "why": "Reason",
}
# Postgres keeps the keys in order of length, which is no order to read them in.
_FIRST = ("what", "outcome", "level", "corrected_level", "finding", "purpose", "cause")
_BY_MEMBER = (Event.MEMBER_PAGE_OPENED, Event.DATA_DOWNLOADED)


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    names: Names

    @property
    def event(self) -> str:
        return EVENTS.get(self.entry.event, self.entry.event)

    @property
    def who(self) -> str:
        """Empty for what Lantern or a forum did."""
        if self.entry.event in _BY_MEMBER:
            return "The member"
        return self._person(self.entry.actor_id) if self.entry.actor_id else ""

    @property
    def forum(self) -> str:
        return self.names.forums.get(self.entry.forum_id, "")

    @property
    def details(self) -> str:
        details = dict.fromkeys(_FIRST) | self.entry.details
        if self.entry.event == Event.CARE_RECORDED:
            # What care was given is for clinicians alone.
            details.pop("kind", None)
        return " · ".join(
            f"{_LABELS.get(key) or _words(key).capitalize()}: {self._value(key, value)}"
            for key, value in details.items()
            if value not in (None, [], "")
        )

    def _value(self, key: str, value: Any) -> str:
        if key == "revisions" and len(value) > 5:
            return f"{len(value)} in all"
        return ", ".join(map(self._wording_of(key), value if isinstance(value, list) else [value]))

    def _wording_of(self, key: str) -> Callable[[Any], str]:
        if key in _PEOPLE:
            return self._person
        labels: dict[Any, Any] = {}
        if key in _CHOICES:
            labels = _CHOICES[key]
        elif self.entry.event == Event.ROTA_CHANGED:
            labels = dict(ROTA_STEPS if key == "step" else WEEKDAYS)
        elif key == "forums":
            labels = self.names.forums
        return lambda value: str(labels.get(value) or _words(value))

    def _person(self, pk: int) -> str:
        return self.names.people.get(pk) or f"Staff number {pk}"


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).replace("_", " ")
