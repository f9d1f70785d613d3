"""An endless, seeded supply of training posts, with a set share of the text from each source."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from classifiers.contract import About
from classifiers.datasets import DataError
from classifiers.posts.training.augment import (
    beside,
    bury,
    excerpt,
    opening,
    roughen,
    sentence_starts,
    thin_out,
    with_trimming,
)
from classifiers.posts.training.examples import Example

log = logging.getLogger(__name__)

Sources = Mapping[str, Sequence[Example]]

_SURROUNDINGS = {"en": (60, 150, 400, 700, 1000), "es": (60, 120, 180, 240)}
"""Characters of harmless text around a buried post: up to about one window."""


def mixture(sources: Sources, shares: Mapping[str, float], random: Random) -> Iterator[Example]:
    sources = defaultdict(tuple, sources)
    streams = {
        "labelled": _labelled(sources["labelled"], random),
        "excerpts": _excerpts([*sources["labelled"], *sources["assessed"]], random),
        "translated": _labelled(sources["translated"], random),
        "translated_excerpts": _excerpts(sources["translated"], random),
        "forums": _forums(sources["forums"], random),
        "taught_labelled": _taught((Example(e.text, forum=e.forum) for e in sources["labelled"]), random),
        "taught_forums": _taught(sources["forums"], random),
        "ordinary": _ordinary(sources["forums"], random),
        "false_alarms": _around_evidence(sources["false_alarms"], random),
        "buried_en": _buried(sources, "en", random),
        "buried_es": _buried(sources, "es", random),
        "framed_en": _framed(sources["written_en"], random),
    }
    characters = dict.fromkeys(shares, 0)
    for name in shares.keys() - streams.keys():
        streams[name] = _shuffled(sources[name], random)
    while characters:
        name = min(characters, key=lambda name: characters[name] / shares[name])
        if example := next(streams[name], None):
            characters[name] += len(example.text)
            yield example if name == "forums" or example.taught else roughen(example, random)
        else:  # As when a bundle raises no false alarm to learn from.
            log.warning("There are no %s to train on.", name)
            del characters[name]
    raise DataError("There are no posts to train on.")


def _shuffled(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    while examples:
        yield from random.sample(examples, len(examples))


def _labelled(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in _shuffled(examples, random):
        yield _at_times_thinned(example, random)


def _at_times_thinned(example: Example, random: Random) -> Example:
    return thin_out(example, random) if random.random() < 0.5 else example


def _excerpts(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in _shuffled([example for example in examples if example.cues], random):
        if part := excerpt(example, random):
            yield part


def _forums(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    """Posts of the larger forums are passed over at times."""
    sizes = Counter(example.forum for example in examples)
    for example in _shuffled(examples, random):
        if random.random() < 1.5 * len(examples) / len(sizes) / sizes[example.forum]:
            yield _at_times_thinned(opening(example, random.choice([300, 600, 1000, 2000]), random), random)


def _taught(examples: Iterable[Example], random: Random) -> Iterator[Example]:
    """Labelled posts come here without their labels, which the network knows by heart by then."""
    for example in _shuffled(list(examples), random):
        yield replace(opening(example, 1000, random), taught=True)


def _ordinary(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    """Passages from anywhere in ordinary posts, which is what most windows of a long post are."""
    for example in _shuffled(_known_harmless(examples), random):
        rest = example.text[random.choice(sentence_starts(example.text)) :]
        yield opening(
            replace(example, text=rest, forum=None, title_length=0), random.choice([100, 300, 900]), random
        )


def _known_harmless(forums: Sequence[Example]) -> list[Example]:
    return [example for example in forums if example.at_least[0] == 0]


def _around_evidence(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    """Misleading words with some of their context. Alone, they might well be a goodbye."""
    for example in _shuffled(examples, random):
        start, end = example.evidence or (0, 0)
        starts = [at for at in sentence_starts(example.text) if at <= max(start - 80, 0)]
        text = example.text[random.choice(starts) : end + random.choice([120, 300, 900])]
        yield replace(example, text=text, evidence=None)


def _buried(sources: Sources, language: str, random: Random) -> Iterator[Example]:
    """Short posts of every level in harmless text: the level must come from the post, not the length."""
    written = sources[f"written_{language}"]
    small_talk = [e.text for e in written if e.about is About.NO and not e.distress and not e.at_least[0]]
    short = [example for example in written if len(example.text) < 320]
    stories = [e.text for e in written if e.about is About.NO and not e.at_least[0] and len(e.text) > 300]
    real = [*sources["assessed"], *sources["labelled"]] if language == "en" else sources["translated"]
    short += [example for example in real if len(example.text) < 220]
    stories += [e.text for e in real if e.about is About.NO and not e.at_least[0]]
    if language == "en":
        stories += [e.text for e in (*_known_harmless(sources["forums"]), *sources["false_alarms"])]
    short += [example for example in short if example.at_least[2]]
    for example in _shuffled(short, random):
        size = random.choice(_SURROUNDINGS[language])
        harmless = ""
        pool = stories if stories and random.random() < 0.8 else small_talk
        while len(harmless) < size:
            text = random.choice(pool)
            harmless += text[random.choice(sentence_starts(text)) if len(text) > size else 0 :] + " "
        yield replace(bury(example, harmless[:size].rsplit(" ", 1)[0], random), stressors=None)


def _framed(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    """Short posts of every level, with words beside them that would excuse a mention of suicide."""
    short = [example for example in examples if len(example.text) < 320]
    company = [e for e in short if e.about in (About.OTHER, About.TOPIC, About.FIGURE) and not e.at_least[0]]
    for example in _shuffled(short, random):
        if company and random.random() < 0.5:
            yield replace(beside(example, random.choice(company), random), stressors=None)
        else:
            yield with_trimming(example, random)
