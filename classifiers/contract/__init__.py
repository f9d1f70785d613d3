"""What goes into a model and what comes out. Light enough for a web process to import."""

from classifiers.contract.dates import ANY_ORDER, readings
from classifiers.contract.histories import (
    EMOTIONS,
    FEWEST_POSTS,
    SIGNAL_SHOWN,
    Digest,
    History,
    ImageScorer,
    MemberModel,
    MemberPost,
    Signal,
)
from classifiers.contract.profiles import SHORT_PROFILE, Entry, short_profile
from classifiers.contract.results import (
    DISTRESSED,
    MAX_CHARACTERS,
    OTHER_AT_RISK,
    STRESSOR_CATEGORIES,
    TOPICS,
    About,
    Field,
    Level,
    Post,
    Reason,
    Result,
    Scorer,
    Span,
)
from classifiers.contract.summaries import Sentence, summary

__all__ = [
    "ANY_ORDER",
    "DISTRESSED",
    "EMOTIONS",
    "FEWEST_POSTS",
    "MAX_CHARACTERS",
    "OTHER_AT_RISK",
    "SHORT_PROFILE",
    "SIGNAL_SHOWN",
    "STRESSOR_CATEGORIES",
    "TOPICS",
    "About",
    "Digest",
    "Entry",
    "Field",
    "History",
    "ImageScorer",
    "Level",
    "MemberModel",
    "MemberPost",
    "Post",
    "Reason",
    "Result",
    "Scorer",
    "Sentence",
    "Signal",
    "Span",
    "readings",
    "short_profile",
    "summary",
]
