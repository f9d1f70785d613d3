"""Decides which bundles read a post, or that none can."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from classifiers.posts.disguises import in_latin
from classifiers.posts.vocabularies import Vocabularies

# Links, images and :emoji_names: are made of letters, but are not words in any language.
_NOT_WORDS = re.compile(
    r"https?://\S+|!\[[^\[\]\n]{0,200}\]\([^\s()]{0,2000}\)|<img\b[^<>]{0,2000}>|\[(?:link|image)\]|:[a-z_]{2,40}:"
)
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]\w*(?:['’*@$!]\w+)*")  # Whole even when it is spelt to dodge a filter.
_PASSAGE = re.compile(r"[^\n]{14,400}?[.,!?。](?=\s)|[^\n]{1,400}")
_STRETCHED = re.compile(r"(.)\1{2,}")
# From Greek to Hangul, less the Latin extensions, symbols and kana-like marks that decorate English.
_OTHER_SCRIPT = re.compile("(?=[^\\W\\d_])[\u0370-\u1cff\u1f00-\u1fff\u3040-\ua4ff\uac00-\ud7ff]")

# The detector gives these names to informal English and Spanish more often than to anything else.
_DIALECTS = {"pcm": "en", "sco": "en", "an": "es", "ext": "es", "lad": "es"}
_NO_LANGUAGE = "zxx"

_SURE = 0.6
_RULED_OUT = 30
"""A language is ruled out by one that is this many times as likely."""
_CLOSE = 3


@dataclass(frozen=True, slots=True)
class Route:
    language: str
    texts: dict[str, str]
    """What each bundle reads, with offsets as in the post. Empty if no bundle can."""


def has_words(text: str) -> bool:
    return bool(_LETTER.search(_NOT_WORDS.sub("", in_latin(text))))


class Router:
    def __init__(self, languages: Collection[str]) -> None:
        self._languages = sorted(languages)
        self._detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        self._vocabularies = Vocabularies(self._languages)

    def route(self, text: str) -> Route:
        """The post's main language reads all of it, and any other reads its own stretches.

        So a few Spanish words in a long English post are not lost.
        """
        prose = _NOT_WORDS.sub(lambda match: " " * len(match[0]), in_latin(text))
        words = _plain("\n".join(_WORD.findall(prose))).split("\n")
        plain = self._vocabularies.plainly_in(words) or self._judge_passages(prose)
        main, readers = (plain, [plain]) if plain else self._judge_whole(prose)
        texts = dict.fromkeys(readers, text)
        others = [language for language in self._languages if readers and language not in readers]
        for other in others:
            if runs := [*self._vocabularies.stretches(words, other, main)]:
                texts[other] = _only(runs, prose)
        return Route(main, texts)

    def _judge_passages(self, prose: str) -> str | None:
        """The one of our languages that holds most of the text, if that is over a third of it."""
        sizes: Counter[str] = Counter()
        for passage in _PASSAGE.findall(prose):
            language, confidence = self._detector.classify(_plain(passage))
            if confidence >= _SURE:
                sizes[_DIALECTS.get(language, language)] += len(passage.encode(errors="replace"))
        main = max(self._languages, key=sizes.__getitem__)
        return main if 3 * sizes[main] > len("".join(prose.split()).encode(errors="replace")) else None

    def _judge_whole(self, prose: str) -> tuple[str, list[str]]:
        """The language, and the bundles to read it: none if all are ruled out, several if it is close."""
        chances: Counter[str] = Counter()
        for language, chance in self._detector.rank(_plain(prose)):
            chances[_DIALECTS.get(language, language)] += chance
        del chances[_NO_LANGUAGE]
        [(best, confidence)] = chances.most_common(1)
        ours = max(self._languages, key=chances.__getitem__)
        other_script = 2 * len(_OTHER_SCRIPT.findall(prose)) > len(_LETTER.findall(prose))
        if other_script or (confidence >= _SURE and confidence > _RULED_OUT * chances[ours]):
            return best, []
        close = [language for language in self._languages if _CLOSE * chances[language] >= chances[ours]]
        return close[0], close


def _only(runs: Iterable[tuple[int, int]], prose: str) -> str:
    """The runs of words in their places, with blank lines for the rest."""
    places = [word.span() for word in _WORD.finditer(prose)]
    characters = ["\n"] * len(prose)
    for first, last in runs:
        start, end = places[first][0], places[last][1]
        characters[start:end] = prose[start:end]
    return "".join(characters)


def _plain(text: str) -> str:
    return _STRETCHED.sub(r"\1", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
