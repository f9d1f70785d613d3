"""Which cases the list shows, and where it starts."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from django.http import QueryDict
from django.utils.html import format_html_join
from django.utils.http import urlencode

from classifiers.contract import STRESSOR_CATEGORIES, TOPICS
from triage.models import Level, State, User
from triage.selectors.access import own_forums
from triage.selectors.queue import NOT_SCORED, Filters, Start
from triage.text.labels import stressor_label, topic_label

_CHOICES: dict[str, Mapping[str, Any]] = {
    "level": {**dict(reversed(Level.choices)), NOT_SCORED: "Not scored"},
    "topic": {topic: topic_label(topic) for topic in TOPICS},
    "stressor": {category: stressor_label(category) for category in STRESSOR_CATEGORIES},
}
_STATES = {state.value: state for state in State}


class FilterForm:
    """A stale or mistyped filter is dropped: it must never hide the queue.

    It is not a Django form, which took a third of the time of every page that has the list.
    """

    def __init__(self, query: QueryDict, user: User) -> None:
        self.user = user
        chosen: dict[str, Any] = {name: query[name] for name in _CHOICES if query.get(name) in _CHOICES[name]}
        if (forum := _id(query.get("forum"))) and forum in self.forums:
            chosen["forum"] = forum
        if query.get("mine", "").lower() not in ("", "0", "false"):
            chosen["mine"] = True
        self.narrowed = urlencode(chosen)
        """The query less the state, and so empty unless a filter is set."""
        if state := _STATES.get(query.get("state", "")):
            chosen["state"] = state
        self.filters = Filters(**chosen)
        self.query = urlencode(chosen)
        self.start = Start(after=_id(query.get("after")), before=_id(query.get("before")))

    @cached_property
    def forums(self) -> dict[int, str]:
        return {forum.pk: forum.name for forum in own_forums(self.user)}

    @property
    def menus(self) -> list[tuple[str, str]]:
        """Each menu's name and options."""
        choices: dict[str, Mapping[Any, Any]] = {"forum": self.forums, **_CHOICES}
        return [
            (name, _options((("", f"Any {name}"), *choices[name].items()), getattr(self.filters, name)))
            for name in ("level", "forum", "topic", "stressor")
        ]


@lru_cache
def _options(choices: tuple[tuple[Any, Any], ...], chosen: Any) -> str:
    marked = ((value, " selected" if value == chosen else "", label) for value, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', marked)


def _id(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 19 else None
