"""Finds a table's header, and which of its columns holds each field."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from operator import itemgetter
from typing import Any

from triage.connectors.files import dates
from triage.connectors.files.options import COLUMN, Options, Question, Unsettled
from triage.connectors.files.rows import CREATED_AT, Values
from triage.errors import Refused

HEADER_WITHIN = 50
LONGEST_NAME = 80

LABELS = {
    "id": "Post id",
    "member": "Member id",
    "text": "Text",
    "created_at": "Time written",
    "title": "Title",
    "edited_at": "Time edited",
    "thread": "Thread",
    "reply_to": "Reply to",
    "url": "Link",
    "likes": "Likes",
    "shares": "Shares",
    "level": "Level",
}
# Groups in order of preference. Two columns from one group are a question for the user.
_USUAL = {
    "id": "id | postid messageid commentid tweetid statusid idstr",
    "member": "member memberid | user userid username author authorid authorname poster screenname",
    "text": "text | body content message raw posttext postbody fulltext selftext | post comment tweet",
    "created_at": "createdat | created createdutc createdon createddate datecreated postedat posted postdate "
    "dateposted published publishedat | timestamp datetime date | time",
    "title": "title | posttitle | subject",
    "edited_at": "editedat | updatedat | modifiedat | lastedited",
    "thread": "thread | threadid | topicid | conversationid",
    "reply_to": "replyto | replytoid | inreplyto | inreplytoid | parentid",
    "url": "url | permalink | link",
    "likes": "likes | likecount | favoritecount | upvotes",
    "shares": "shares | sharecount | retweetcount | retweets",
    "level": "level | truelevel | risklevel",
}
USUAL = {name: [group.split() for group in groups.split("|")] for name, groups in _USUAL.items()}
KNOWN = {name for groups in USUAL.values() for group in groups for name in group}
_CLOCKS = {"time", "timeofday", "createdtime", "timecreated", "posttime", "postedtime", "timeposted"}
_DATA = re.compile(r"\d[-/.:]\d\d?[-/.:]\d|\d:\d\d|^\d+(\.\d+)?$")


def plain(name: Any) -> str:
    """`Created At`, `createdAt` and `created_at` are one name."""
    return re.sub(r"[\W_]+", "", str(name or "").casefold()) or str(name or "").strip()


def find_header(candidates: Sequence[Sequence[Any]], options: Options) -> int:
    """The row that names the most fields or, if none names two, the widest above the data."""
    known = KNOWN | {plain(name) for name in options.columns.values() if name}
    scores = [len({plain(cell) for cell in row} & known) for row in candidates]
    if max(scores, default=0) >= 2:
        return scores.index(max(scores))
    # The names are shown to the user, so a row of somebody's words must not pass for them.
    widths = []
    for row in candidates:
        cells = [cell for cell in row if cell not in (None, "")]
        if len(cells) >= len(options.required) and any(map(_is_data, cells)):
            break
        widths.append(0 if any(map(_is_data, cells)) else len(cells))
    if max(widths, default=0) < len(options.required):
        raise Refused(
            f"No header was found in the first {HEADER_WITHIN} rows. "
            f"Add a row that names the columns, such as: {', '.join(options.required)}."
        )
    return widths.index(max(widths))


def _is_data(cell: Any) -> bool:
    return isinstance(cell, date) or len(str(cell)) > LONGEST_NAME or bool(_DATA.search(str(cell).strip()))


def choose(header: Iterable[Any], options: Options) -> dict[str, str]:
    """From each field to the name of its column. Raises Unsettled where that is not clear."""
    names = [str(name).strip() for name in header if name and len(str(name)) <= LONGEST_NAME and plain(name)]
    found = {field: _candidates(field, names, options.columns) for field in options.fields}
    reasons = {field: _doubt(field, found[field], options) for field in options.fields}
    if options.ask_columns or any(reasons.values()):
        choices = [(name, name) for name in dict.fromkeys(names)]
        initial = {field: found[field][0] if len(found[field]) == 1 else "" for field in options.fields}
        raise Unsettled(
            *(Question(COLUMN + f, LABELS[f], reasons[f], choices, initial[f]) for f in options.fields)
        )
    return {field: names[0] for field, names in found.items() if names}


def _candidates(field: str, names: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    if field in chosen:
        exact = [name for name in names if name == chosen[field]]
        return exact or [name for name in names if chosen[field] and plain(name) == plain(chosen[field])]
    taken = set(map(plain, chosen.values()))
    groups = ([n for n in names if plain(n) in group and plain(n) not in taken] for group in USUAL[field])
    return next(filter(None, groups), [])


def _doubt(field: str, found: list[str], options: Options) -> str:
    label = LABELS[field].lower()
    if len(found) > len(set(found)):
        raise Refused(f"Two columns are called “{found[0]}”. Rename or remove one.")
    if len(found) > 1:
        return f"The {label} could be in “{'” or “'.join(found)}”."
    if not found and options.columns.get(field):
        return f"There is no column called “{options.columns[field]}”."
    return f"No column was found for the {label}." if not found and field in options.required else ""


def picker(
    header: Sequence[Any], options: Options, chosen: Mapping[str, str]
) -> Callable[[Sequence[Any]], Values]:
    """Takes the fields from a row that has the header's width and then a None, for fields that it lacks."""
    names = [str(name or "").strip() for name in header]
    places = []
    for field in options.fields:
        found = _candidates(field, names, {**options.columns, **chosen})
        places.append(names.index(found[0]) if found else -1)
    pick = itemgetter(*places)
    clocks = [place for place, name in enumerate(names) if plain(name) in _CLOCKS and place not in places]
    if len(clocks) != 1:
        return pick

    def pick_with_clock(row: Sequence[Any]) -> Values:
        picked = list(pick(row))
        picked[CREATED_AT] = dates.joined(picked[CREATED_AT], row[clocks[0]])
        return tuple(picked)

    return pick_with_clock
