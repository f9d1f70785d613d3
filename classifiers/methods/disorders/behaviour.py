"""The paper's behavioural tests: how a topic model holds up when words of a post are changed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classifiers.contract import Post
from classifiers.methods import tasks
from classifiers.methods.interface import Method
from classifiers.methods.neural.words import Word, fold, split_words
from classifiers.metrics import Estimate

SHARES = (0.1, 0.5, 1.0)
"""Of the posts, how many are changed."""

_ROOTS = {
    "adhd": ("adhd",),
    "anxiety": ("anxiet", "anxiou"),
    "bipolar": ("bipolar",),
    "depression": ("depress",),
    "ptsd": ("ptsd",),
    "addiction": ("addict",),
    "autism": ("autis", "asperg"),
    "bpd": ("bpd", "borderline"),
    "eating": ("anorexi", "bulimi"),
    "ocd": ("ocd",),
    "psychosis": ("psychosis", "psychotic", "schizo"),
    "suicide": ("suicid",),
}
_SPOKEN = {"eating": "anorexia"}
"""Where a class's own name names no disorder."""

Synonyms = Mapping[str, Sequence[str]]


def with_synonyms(post: Post, synonyms: Synonyms, random: Random) -> Post:
    """A tenth of the words give way to a synonym. Stop words and the names of disorders stay."""

    def change(text: str, least: int, most: int) -> str:
        words = split_words(text)
        choices = {
            word: others
            for word in words
            if fold(word.text) not in ENGLISH_STOP_WORDS
            and not _names(word.text, _ROOTS)
            and (
                others := [other for other in synonyms.get(fold(word.text), ()) if not _names(other, _ROOTS)]
            )
        }
        count = min(max(len(words) // 10, least), most, len(choices))
        return _rewrite(
            text, {word: random.choice(choices[word]) for word in random.sample(list(choices), count)}
        )

    return replace(post, title=change(post.title, 1, 5), text=change(post.text, 4, 30))


def with_name(post: Post, topic: str, name: str) -> Post:
    """Each word that names the post's own disorder becomes `name`. Other disorders' names stay."""

    def change(text: str) -> str:
        return _rewrite(text, {word: name for word in split_words(text) if _names(word.text, [topic])})

    return replace(post, title=change(post.title), text=change(post.text))


def figures(model: Method, examples: Sequence[tasks.Example], synonyms: Synonyms, seed: int) -> tasks.Figures:
    """Macro F1 under each change. The seed alone decides the changes, so all models meet the same posts."""
    random = Random(seed)
    posts, topics = [example.item for example in examples], [example.label for example in examples]
    classes = set(topics)
    changes: dict[str, Callable[[Post, str], Post]] = {
        "synonyms": lambda post, _: with_synonyms(post, synonyms, random),
        "name removed": partial(with_name, name=""),
        "name generic": partial(with_name, name="illness"),
        "name swapped": lambda post, topic: with_name(post, topic, _other_name(topic, classes, random)),
    }
    order = random.sample(range(len(posts)), len(posts))
    given = dict(zip(posts, model.predict(posts), strict=True))

    def score(shown: Sequence[Post]) -> Estimate:
        if new := [post for post in dict.fromkeys(shown) if post not in given]:
            given.update(zip(new, model.predict(new), strict=True))
        return tasks.TOPICS.measure(topics, [given[post] for post in shown])["macro F1"]

    found = {"unchanged": score(posts)}
    for name, change in changes.items():
        changed = list(map(change, posts, topics))
        for share in SHARES:
            chosen = set(order[: round(share * len(posts))])
            found[f"{name} {share:.0%}"] = score(
                [changed[at] if at in chosen else p for at, p in enumerate(posts)]
            )
    return found


def _names(word: str, topics: Iterable[str]) -> bool:
    return any(root in word.lower() for topic in topics for root in _ROOTS.get(topic, ()))


def _other_name(topic: str, topics: Collection[str], random: Random) -> str:
    """Of another class of the set, if it has one with a name."""
    others = [name for name in _ROOTS if name != topic]
    other = random.choice([name for name in others if name in topics] or others)
    return _SPOKEN.get(other, other)


def _rewrite(text: str, words: Mapping[Word, str]) -> str:
    parts, at = [], 0
    for word in sorted(words, key=lambda word: word.start):
        parts += [text[at : word.start], words[word]]
        # A word that is removed takes its space along, or the gap would mark the place.
        at = word.end + (not words[word] and text[word.end : word.end + 1] == " ")
    return "".join([*parts, text[at:]])
