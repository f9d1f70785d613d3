"""A summary of a short profile, in the member's own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from classifiers.contract.histories import MemberPost
from classifiers.contract.results import Field, Span
from classifiers.contract.wording import gist, likeness, sentences

MOST_SENTENCES = 4
_OF_RISK = 2
_FEWEST = 3
_LONGEST = 320
"""In characters. Some people write a whole post with no full stop."""
_ALIKE = 0.7


@dataclass(frozen=True, slots=True)
class Sentence:
    position: int
    """Of its post, among those that were given."""
    field: Field
    start: int
    end: int


def summary(profile: Sequence[MemberPost]) -> list[Sentence]:
    """Three or four sentences if there are so many, of posts that are given most relevant first.

    The gravest statements of risk come first, then what weighs on the member, one sentence for each kind.
    """
    chosen: dict[Sentence, frozenset[str]] = {}

    def take(candidates: Iterator[Sentence], up_to: int) -> None:
        for sentence in candidates:
            if len(chosen) >= up_to:
                return
            words = frozenset(
                gist(getattr(profile[sentence.position], sentence.field)[sentence.start : sentence.end])
            )
            if words and not any(
                likeness(words, others) >= _ALIKE or _overlap(sentence, other)
                for other, others in chosen.items()
            ):
                chosen[sentence] = words

    results = [(at, post.result) for at, post in enumerate(profile) if post.result]
    evidence = [(at, span) for at, result in results for span in result.evidence]
    stressors = [(at, span) for at, result in results for span in result.stressors]
    kinds: dict[str | None, tuple[int, Span]] = {}
    for at, span in stressors:
        kinds.setdefault(span.category, (at, span))
    take(_around(profile, evidence), _OF_RISK)
    take(_around(profile, [*kinds.values(), *evidence, *stressors]), MOST_SENTENCES)
    take(_around(profile, _openings(profile)), _FEWEST)
    return list(chosen)


def _overlap(a: Sentence, b: Sentence) -> bool:
    return (a.position, a.field) == (b.position, b.field) and a.start < b.end and b.start < a.end


def _openings(profile: Sequence[MemberPost]) -> list[tuple[int, Span]]:
    """Every post's first sentence, then every post's second, and so on."""
    fields: tuple[Field, ...] = ("title", "text")
    found = [
        (nth, at, span)
        for at, post in enumerate(profile)
        for nth, span in enumerate(
            islice(chain(*([Span(f, *place) for place in sentences(getattr(post, f))] for f in fields)), 10)
        )
    ]
    return [(at, span) for _, at, span in sorted(found, key=lambda item: item[:2])]


def _around(profile: Sequence[MemberPost], spans: Sequence[tuple[int, Span]]) -> Iterator[Sentence]:
    """The whole sentences that each span touches, so that a "not" before it is kept."""
    for at, span in spans:
        text = getattr(profile[at], span.field)
        if touched := [(a, b) for a, b in sentences(text) if a < span.end and span.start < b]:
            start, end = touched[0][0], touched[-1][1]
            if end - start > _LONGEST:
                start = max(
                    start,
                    text.rfind(" ", 0, max(span.start - _LONGEST // 4, 0)) + 1,
                    span.start - _LONGEST // 2,
                )
                if end - start > _LONGEST:
                    space = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
                    end = space if space > 0 else start + _LONGEST
            yield Sentence(at, span.field, start, end)
