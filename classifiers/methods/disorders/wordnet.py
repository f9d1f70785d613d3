"""Synonyms from WordNet 3's data files, as Debian's `wordnet-base` and NLTK's download both hold them."""

from collections import defaultdict
from pathlib import Path

from classifiers.datasets import DataError

_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")


def read_synonyms(folder: Path) -> dict[str, list[str]]:
    """For each word, the others that share a sense. NLTK's reader needs files that Debian leaves out."""
    synonyms: dict[str, set[str]] = defaultdict(set)
    for path in (folder / name for name in _FILES):
        if not path.is_file():
            raise DataError(f"{path} is missing. Install wordnet-base, or name its folder with --wordnet.")
        try:
            senses = [_words(line) for line in path.read_text("utf-8").splitlines() if line[:1].strip()]
        except (ValueError, IndexError):
            raise DataError(f"{path} is not one of WordNet's data files.") from None
        for words in senses:
            for word in words if len(words) > 1 else ():
                synonyms[word] |= words - {word}
    return {word: sorted(others) for word, others in synonyms.items()}


def _words(line: str) -> set[str]:
    """The fourth field counts the words in hexadecimal. An adjective may end in a mark such as "(p)"."""
    _, _, _, count, *fields = line.split()
    return {word.partition("(")[0].replace("_", " ").lower() for word in fields[: 2 * int(count, 16) : 2]}
