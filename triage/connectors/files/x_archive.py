"""An X (Twitter) archive. Only three kinds of file in it are opened: never messages or deleted posts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from os.path import commonprefix
from typing import Any
from zipfile import ZipFile

from triage.connectors.files import dates, json_records
from triage.connectors.files.rows import Fault, Row, Source, Values, unescaped, values
from triage.connectors.files.streams import Text, open_member
from triage.errors import Refused

ASSIGNMENT = re.compile(r"\A\s*window\.YTD\.(\w+)\.part\d+\s*=\s*\[")
TWEETS = "tweets?"
FORMAT = "X archive"

Notes = dict[int, list[str]]
"""The whole texts of long posts, by the second in which they were written."""


def parts(archive: ZipFile, kind: str) -> list[str]:
    pattern = re.compile(rf"(?:.*/)?{kind}(?:-part(\d+))?\.js")
    found = [pattern.fullmatch(name) for name in archive.namelist() if "assets/" not in name]
    return [part[0] for part in sorted(filter(None, found), key=lambda part: int(part[1] or 0))]


def read_archive(archive: ZipFile) -> Source:
    def entries(kind: str, wrapper: str) -> Iterator[Any]:
        for name in parts(archive, kind):
            with open_member(archive, name) as stream:
                yield from _entries(Text(stream), wrapper)

    account = next((entry for entry in entries("account", "account") if isinstance(entry, dict)), {})
    handle = account.get("username")
    names = [account.get("accountId"), handle, handle and f"@{handle}"]
    rows = _rows(entries(TWEETS, "tweet"), _notes(entries("note-tweet", "noteTweet")))
    return Source(FORMAT, "entry", rows, owner=tuple(str(name) for name in names if name))


def read_script(text: Text) -> Source:
    found = ASSIGNMENT.match(text.start)
    if not found or not re.fullmatch(TWEETS, found[1]):
        raise Refused("Lantern reads only the posts of an X archive. Give the whole zip file, or tweets.js.")
    return Source(FORMAT, "entry", _rows(_entries(text, "tweet"), {}), owner=())


def _entries(text: Text, wrapper: str) -> Iterator[Any]:
    for _, entry in json_records.from_array(text, ASSIGNMENT):
        yield entry.get(wrapper, entry) if isinstance(entry, dict) else entry


def _notes(entries: Iterable[Any]) -> Notes:
    notes = defaultdict(list)
    for entry in entries:
        match entry:
            case {"core": {"text": str(text)}, "createdAt": at} if moment := dates.read(at, "", None):
                notes[int(moment.timestamp())].append(unescaped(text))
    return notes


def _rows(tweets: Iterable[Any], notes: Notes) -> Iterator[Row]:
    for number, tweet in enumerate(tweets, 1):
        yield number, _post(tweet, notes) if isinstance(tweet, dict) else Fault.NOT_JSON


def _post(tweet: dict[str, Any], notes: Notes) -> Values | Fault:
    text = unescaped(tweet.get("full_text", tweet.get("text")))
    if not isinstance(text, str):
        return Fault.NO_TEXT
    if text.startswith("RT @"):
        return Fault.NOT_THEIRS
    try:
        created_at = datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y")
    except (KeyError, TypeError, ValueError):
        return Fault.BAD_DATE
    post_id = tweet.get("id_str") or tweet.get("id")
    return values(
        id=post_id,
        text=_whole(text, int(created_at.timestamp()), notes),
        created_at=created_at,
        reply_to=tweet.get("in_reply_to_status_id_str"),
        url=f"https://x.com/i/status/{post_id}",
        likes=tweet.get("favorite_count"),
        shares=tweet.get("retweet_count"),
    )


def _whole(text: str, second: int, notes: Notes) -> str:
    """A note bears no post's id, so it is known by its time and its opening words.

    One that fits no post is not read: its post may have been deleted.
    """
    near = [note for at in range(second - 2, second + 3) for note in notes.get(at, ())]
    if not near:
        return text
    opening = _opening(text)
    fitting = [note for note in near if _opening(note).startswith(opening[:40])]
    shared = {note: len(commonprefix([_opening(note), opening])) for note in fitting}  # noqa: RUF071
    is_cut = "…" in text[-60:] or len(text) > 200
    return max(shared, key=shared.__getitem__) if shared and opening and is_cut else text


def _opening(text: str) -> str:
    """Without the names that a reply starts with, links and the mark of a cut, which the two spell apart."""
    return "".join(re.sub(r"^(?:@\w+\s+)+|https?://\S+|…", "", text).split())
