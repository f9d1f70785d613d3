"""Decides which bundles read a post, or that none can."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from py3langid.langid import MODEL_FILE, LanguageIdentifier

# Links, images and :emoji_names: are made of letters, but are not words in any language.
_NOT_WORDS = re.compile(
    r"https?://\S+|!\[[^\[\]\n]{0,200}\]\([^\s()]{0,2000}\)|<img\b[^<>]{0,2000}>|\[(?:link|image)\]|:[a-z_]{2,40}:"
)
_LETTER = re.compile(r"[^\W\d_]")
_PASSAGE = re.compile(r"[^\n]{14,400}?[.,!?。](?=\s)|[^\n]{1,400}")
_STRETCHED = re.compile(r"(.)\1{2,}")
# From Greek to Hangul, less the Latin extensions, symbols and kana-like marks that decorate English.
_OTHER_SCRIPT = re.compile("(?=[^\\W\\d_])[\u0370-\u1cff\u1f00-\u1fff\u3040-\ua4ff\uac00-\ud7ff]")

# The detector gives these names to informal English and Spanish more often than to anything else.
_DIALECTS = {"pcm": "en", "sco": "en", "an": "es", "ext": "es", "lad": "es"}
_NO_LANGUAGE = "zxx"

_SURE = 0.6
_SURE_OF_ASIDE = 0.4
_RULED_OUT = 30
"""A language is ruled out by one that is this many times as likely."""
_CLOSE = 3


@dataclass(frozen=True, slots=True)
class Route:
    language: str
    texts: dict[str, str]
    """What each bundle reads, with offsets as in the post. Empty if no bundle can."""


def has_words(text: str) -> bool:
    return bool(_LETTER.search(_NOT_WORDS.sub("", text)))


class Router:
    def __init__(self, languages: Collection[str]) -> None:
        self._languages = sorted(languages)
        self._detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def route(self, text: str) -> Route:
        """The post's main language reads all of it, and any other reads its own sentences.

        So a Spanish sentence in a long English post is not lost.
        """
        words = _NOT_WORDS.sub(lambda match: " " * len(match[0]), text)
        passages = [(match, *self._guess(match[0])) for match in _PASSAGE.finditer(words)]
        sizes: Counter[str] = Counter()
        for match, language, confidence in passages:
            if confidence >= _SURE:
                sizes[language] += len(match[0].encode(errors="replace"))
        main = max(self._languages, key=sizes.__getitem__)
        readers = [main]
        if 3 * sizes[main] <= len("".join(words.split()).encode(errors="replace")):
            main, readers = self._judge_whole(words)
        texts = dict.fromkeys(readers, text)
        for other in self._languages:
            asides = [match for match, language, p in passages if language == other and p >= _SURE_OF_ASIDE]
            if readers and asides and other not in readers:
                characters = ["\n"] * len(text)
                for match in asides:
                    characters[match.start() : match.end()] = match[0]
                texts[other] = "".join(characters)
        return Route(main, texts)

    def _guess(self, passage: str) -> tuple[str, float]:
        language, confidence = self._detector.classify(_plain(passage))
        return _DIALECTS.get(language, language), confidence

    def _judge_whole(self, words: str) -> tuple[str, list[str]]:
        """The language, and the bundles to read it: none if all are ruled out, several if it is close."""
        chances: Counter[str] = Counter()
        for language, chance in self._detector.rank(_plain(words)):
            chances[_DIALECTS.get(language, language)] += chance
        del chances[_NO_LANGUAGE]
        [(best, confidence)] = chances.most_common(1)
        ours = max(self._languages, key=chances.__getitem__)
        other_script = 2 * len(_OTHER_SCRIPT.findall(words)) > len(_LETTER.findall(words))
        if other_script or (confidence >= _SURE and confidence > _RULED_OUT * chances[ours]):
            return best, []
        close = [language for language in self._languages if _CLOSE * chances[language] >= chances[ours]]
        return close[0], close


def _plain(text: str) -> str:
    return _STRETCHED.sub(r"\1", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
