"""The watch list that Lantern is compared with. It orders nothing but the replay's keyword-first queue."""

import re

_PHRASES = (
    r"suicid", r"kill(ing|ed)? my ?self", r"kms\b", r"unaliv", r"(hang|shoot|hurt|harm|cut|off)\w* my ?self",
    r"self.?harm", r"overdos", r"end(ing)? (it|my life)\b", r"tak(e|ing) my (own )?life", r"noose",
    r"(want\w* to|wanna|going to|gonna|ready to) die", r"better off dead", r"wish i (was|were) dead",
    r"no reason to live", r"don.?t want to (live|be alive|be here)", r"can.?t go on", r"goodbye",
    r"matarme", r"quitarme la vida", r"quiero morir", r"autolesi", r"sobredosis",
)  # fmt: skip
_WATCHED = re.compile(rf"\b(?:{'|'.join(_PHRASES)})")


def has_keyword(title: str, text: str) -> bool:
    return bool(_WATCHED.search(f"{title}\n{text}".lower()))
