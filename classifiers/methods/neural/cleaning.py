"""The words of a text that carry its meaning, for the methods that read a member's posts as one."""

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classifiers.methods.neural.words import fold

_KEPT = """
i me my mine myself we us our ours you your yours yourself he him his she her hers they them their
no not never nothing nobody none noone nowhere cannot alone cry empty enough everything everyone always
"""
"""scikit-learn lists these as stop words, but who speaks, and what is denied, matter here."""

_STOP_WORDS = ENGLISH_STOP_WORDS - set(_KEPT.split())

_NOT_PROSE = regex.compile(r"https?://\S+|www\.\S+|[@#]\w+|\brt\b")
_NEGATION = regex.compile(r"\b(?:ca|wo|ai|do|does|did|is|are|was|were|have|has|had|[cw]ould|should)n'?t\b")
_WORD = regex.compile(r"(\p{L}+)(?:'(?:s|m|d|re|ve|ll)\b)?")


def content_words(text: str) -> list[str]:
    """In lower case, without links, handles, hashtags, numbers, marks or stop words.

    A contraction counts as its parts, of which the auxiliary verb is a stop word.
    """
    prose = _NEGATION.sub(" not ", _NOT_PROSE.sub(" ", fold(text)))
    return [word for word in _WORD.findall(prose) if word not in _STOP_WORDS]
