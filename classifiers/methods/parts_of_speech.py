"""Counts of the Penn Treebank's parts of speech, by the tagger whose lexicon comes inside TextBlob."""

from collections import Counter

import numpy as np
from textblob.en import parser

from classifiers.methods.neural.words import split_words

_TAGS = """
CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB
"""

COLUMNS = (*_TAGS.split(), "first person")

_FIRST_PERSON = {"i", "me", "my", "mine", "myself"}


def tag_counts(text: str) -> np.ndarray:
    """One count for each of COLUMNS."""
    tokens = [part for word in split_words(text) for part in _parts(word.text.replace("’", "'"))]
    counts = Counter(tag for _, tag in parser.find_tags(tokens))
    counts["first person"] = sum(token.lower() in _FIRST_PERSON for token in tokens)
    return np.array([counts[name] for name in COLUMNS], np.float32)


def _parts(word: str) -> list[str]:
    """The Treebank splits a contraction: "do" and "n't", "I" and "'m"."""
    cut = len(word) - 3 if word.lower().endswith("n't") else word.find("'")
    parts = [word[:cut], word[cut:]] if cut > 0 else [word]
    return ["I" if part == "i" else part for part in parts]
