"""A Mastodon outbox. It holds private posts too, and only the public ones are read."""

import re
from html.parser import HTMLParser
from itertools import chain, islice
from typing import Any

from triage.connectors.files import json_records
from triage.connectors.files.rows import Fault, Source, Values, values
from triage.connectors.files.streams import Text

ITEMS = re.compile(r'"orderedItems"\s*:\s*\[')
PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def read(text: Text) -> Source:
    items = json_records.from_array(text, ITEMS)
    top = list(islice(items, json_records.SAMPLE))
    actor = next(filter(None, (_actor(item) for _, item in top)), "")
    rows = ((n, item if isinstance(item, Fault) else _post(item, actor)) for n, item in chain(top, items))
    return Source("Mastodon outbox", "entry", rows, owner=_names(actor))


def _actor(item: Any) -> str:
    match item:
        case {"actor": str(actor)} | {"type": "Create", "object": {"attributedTo": str(actor)}}:
            return actor
    return ""


def _names(actor: str) -> tuple[str, ...]:
    if found := re.fullmatch(r"https?://([^/]+)/(?:users/|@)([^/]+)", actor):
        return actor, f"{found[2]}@{found[1]}", f"@{found[2]}@{found[1]}"
    return (actor,) if actor else ()


def _post(item: dict[str, Any], actor: str) -> Values | Fault:
    note = item.get("object")
    if item.get("type") == "Announce" or not isinstance(note, dict):
        return Fault.NOT_THEIRS
    if actor and note.get("attributedTo", actor) != actor:
        return Fault.NOT_THEIRS
    audience = [note.get(key) for key in ("to", "cc")]
    if not any(to in PUBLIC for each in audience for to in (each if isinstance(each, list) else [each])):
        return Fault.NOT_PUBLIC
    content = note.get("content")
    return values(
        id=note.get("id"),
        text=_Words.of(content) if isinstance(content, str) else None,
        created_at=note.get("published"),
        title=note.get("summary"),
        edited_at=note.get("updated"),
        thread=note.get("conversation"),
        reply_to=note.get("inReplyTo"),
        url=note.get("url"),
    )


class _Words(HTMLParser):
    """Keeps the line breaks, and marks a block quote as the scorer expects."""

    OPENING = {"br": "\n", "blockquote": "[quote]"}
    CLOSING = {"p": "\n\n", "pre": "\n\n", "li": "\n", "blockquote": "[/quote]\n\n"}

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    @classmethod
    def of(cls, html: str) -> str:
        words = cls()
        words.feed(html)
        words.close()
        return "".join(words.pieces).strip()

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.pieces.append(self.OPENING.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.pieces.append(self.CLOSING.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)
