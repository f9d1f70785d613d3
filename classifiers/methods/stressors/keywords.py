"""The pipeline's first two steps. They miss many posts at risk, so nothing that is served uses them."""

import regex

from classifiers.methods.neural.words import fold

_KEYWORDS = (
    r"suicid\w*",
    r"(?:kill|hang|shoot|off|unalive|drown|hurt|harm|cut+)(?:ing|ed)? my ?self",
    r"(?:end|ending|ended|take|taking|took) my (?:own )?life",
    r"end(?:ing)? it(?: all)?",
    r"(?:want|wants|wanted|wanting|ready|deserve|going) to (?:die|be dead)",
    r"wanna (?:die|be dead)",
    r"want death",
    r"wish (?:that )?i (?:was|were|had|could|would) (?:just )?(?:dead|die|died|never)",
    r"better off (?:dead|without me)",
    r"(?:don'?t|do not) (?:want to|wanna) (?:live|be alive|be here|exist|wake up)",
    r"no (?:reason|will) to live",
    r"(?:tired|sick) of (?:living|life|being alive)",
    r"not worth living",
    r"overdos\w+",
    r"self[- ]?harm\w*",
    r"kms",
)
_STOP_PHRASES = (
    r"hotlines?",
    r"suicide (?:bomb\w*|attacks?|squad|missions?|vests?|doors?|prevention|awareness|rates?)",
    r"(?:political|career|social) suicide",
)
_LINK = r"https?://|\bwww\.|\[link\]"

_KEYWORD = regex.compile(rf"\b(?:{'|'.join(_KEYWORDS)})\b")
_STOP = regex.compile(rf"\b(?:{'|'.join(_STOP_PHRASES)})\b|{_LINK}")


def has_keyword(text: str) -> bool:
    return bool(_KEYWORD.search(_plain(text)))


def passes(text: str) -> bool:
    """Whether a post has a keyword, and neither a stop phrase nor a link, which mark news and adverts."""
    return has_keyword(text) and not _STOP.search(_plain(text))


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
