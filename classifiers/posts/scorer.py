"""Scores posts: sends each to the bundle for its language, or says why it cannot be scored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from classifiers.contract import MAX_CHARACTERS, Post, Reason, Result
from classifiers.datasets import join_title
from classifiers.posts.bundle import Bundle
from classifiers.posts.language import Router, has_words
from classifiers.posts.overlap import Job, overlap
from classifiers.posts.reader import Reader, resolve_device
from classifiers.posts.results import to_result

_CHUNK_CHARACTERS = {"cpu": 8_000, "cuda": 60_000, "reference": 60_000}
"""Posts go through in chunks of about this size, which bounds memory however many there are. The CPU runs
each window alone, so small chunks cost it nothing, and let even a short call overlap its steps."""


class PostScorer:
    def __init__(
        self, bundles: Mapping[str, Bundle], device: str = "auto", threads: int | None = None
    ) -> None:
        self._bundles = bundles
        self._device, self._threads = resolve_device(device), threads
        self._versions = {language: bundle.version for language, bundle in bundles.items()}
        self._first = min(bundles)
        self._router = Router(bundles.keys())
        self._readers: dict[str, Reader] = {}
        self.reader(self._first)

    def reader(self, language: str) -> Reader:
        """Each further language is loaded on first need."""
        if language not in self._readers:
            self._readers[language] = Reader(self._bundles[language], self._device, self._threads)
        return self._readers[language]

    def score(self, posts: Sequence[Post]) -> list[Result]:
        return overlap(map(self._job, _chunks(posts, _CHUNK_CHARACTERS[self._device])))

    def _job(self, posts: Sequence[Post]) -> Job[Result]:
        results: dict[int, Result] = {}
        languages: dict[int, str] = {}
        texts: dict[str, dict[int, str]] = defaultdict(dict)
        for index, post in enumerate(posts):
            text = join_title(post.title, post.text)
            unscored = Result(post.id, self._versions[self._first])
            if len(post.title) + len(post.text) > MAX_CHARACTERS:
                results[index] = replace(unscored, reason=Reason.TOO_LONG)
            elif not has_words(text):
                results[index] = replace(unscored, reason=Reason.NO_WORDS)
            elif not (route := self._router.route(text)).texts:
                results[index] = replace(unscored, language=route.language, reason=Reason.LANGUAGE)
            else:
                languages[index] = route.language
                for language, part in route.texts.items():
                    texts[language][index] = part
        for language, parts in texts.items():
            calibration, version = self._bundles[language].calibration, self._versions[language]
            readings = yield from self.reader(language).job([*parts.values()])
            for index, reading in zip(parts, readings, strict=True):
                result = to_result(posts[index], reading, calibration, version, languages[index])
                results[index] = _merge(results[index], result, language) if index in results else result
        return [results[index] for index in range(len(posts))]


def _chunks(posts: Sequence[Post], size: int) -> Iterator[Sequence[Post]]:
    start = characters = 0
    for end, post in enumerate(posts, 1):
        characters += len(post.title) + len(post.text) + 1
        if characters >= size or end == len(posts):
            yield posts[start:end]
            start, characters = end, 0


def _merge(earlier: Result, later: Result, later_language: str) -> Result:
    """Of a post in two languages: the main language's result, raised by what the other one found."""
    main, aside = (later, earlier) if later_language == later.language else (earlier, later)
    worse = max(main, aside, key=lambda result: result.level.rank if result.level else 0)
    return replace(
        worse,
        other_at_risk=max(main.other_at_risk or 0, aside.other_at_risk or 0),
        distress=max(main.distress or 0, aside.distress or 0),
        evidence=worse.evidence or aside.evidence,
        stressors=main.stressors,
        topics=main.topics,
    )
