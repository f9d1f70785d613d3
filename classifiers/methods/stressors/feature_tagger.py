"""The baseline: a CRF over features of each word. CRFsuite trains it, and torch reads with it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pycrfsuite
import torch
from empath import Empath
from nltk.stem import PorterStemmer
from sklearn.cluster import MiniBatchKMeans
from textblob.en import parser
from torch import Tensor, nn
from torch.nn import functional

from classifiers.methods.neural.batches import Padded, pad
from classifiers.methods.neural.words import UNKNOWN, Vocabulary, fold
from classifiers.methods.stressors.sentences import Sentence, Tag
from classifiers.methods.stressors.tagger import Lesson, Tagger

_CLUSTERS = (50, 400)
_STEMMER = PorterStemmer()

Clusters = Mapping[str, Sequence[int]]
"""For each word, its group of like words, coarse and fine."""


class FeatureTagger(Tagger):
    def __init__(self, features: Sequence[str], clusters: Clusters) -> None:
        super().__init__()
        self.features, self.clusters = Vocabulary(features), clusters
        self.weights = nn.EmbeddingBag.from_pretrained(torch.zeros(len(self.features), len(Tag)), mode="sum")
        for weight in self.crf.parameters():
            nn.init.zeros_(weight)

    def describe(self) -> dict[str, Any]:
        return {"features": self.features.words, "clusters": self.clusters}

    def forward(self, sentences: Sequence[Sentence]) -> Padded:
        words = [self.features.numbers(word) for s in sentences for word in _features(s, self.clusters)]
        starts = torch.tensor([0, *accumulate(map(len, words[:-1]))])
        scores = self.weights(torch.tensor([number for word in words for number in word]), starts)
        return pad(scores.split([len(sentence) for sentence in sentences]))

    @classmethod
    @torch.no_grad()
    def trained(cls, lessons: Sequence[Lesson], clusters: Clusters) -> "FeatureTagger":
        sentences = [_features(sentence, clusters) for sentence, _ in lessons]
        tagger = cls(Vocabulary.count((f for word in s for f in word) for s in sentences).words, clusters)
        trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.1, "c2": 3.0, "max_iterations": 80}, verbose=False)
        for words, (_, tags) in zip(sentences, lessons, strict=True):
            numbered = [[str(n) for n in tagger.features.numbers(word) if n != UNKNOWN] for word in words]
            trainer.append(numbered, [str(int(tag)) for tag in tags])
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            with (reader := pycrfsuite.Tagger()).open(path):
                learnt = reader.info()
        pairs = ((tagger.weights.weight, learnt.state_features), (tagger.crf.transitions, learnt.transitions))
        for table, weights in pairs:
            for (row, column), weight in weights.items():
                table.numpy()[int(row), int(column)] = weight
        return tagger.eval()


def cluster(vocabulary: Vocabulary, table: Tensor, seed: int) -> Clusters:
    vectors = functional.normalize(table[UNKNOWN + 1 :]).numpy()
    groups = [
        MiniBatchKMeans(min(count, len(vectors)), random_state=seed).fit_predict(vectors).tolist()
        for count in _CLUSTERS
    ]
    return {word: list(own) for word, *own in zip(vocabulary.words, *groups, strict=True)}


def _features(sentence: Sentence, clusters: Clusters) -> list[list[str]]:
    spellings = [word.text for word in sentence]
    edge = ["", ""]
    words = [*edge, *map(fold, spellings), *edge]
    parts = [*edge, *(part for _, part in parser.find_tags(spellings)), *edge]
    groups = [clusters.get(word, ()) for word in words]
    return [
        [
            *_own_features(spelling),
            *(f"word{step}={words[at + step]}" for step in (-2, -1, 0, 1, 2)),
            *(f"words{step}={words[at + step]} {words[at + step + 1]}" for step in (-1, 0)),
            *(f"part{step}={parts[at + step]}" for step in (-2, -1, 0, 1, 2)),
            *(f"parts{step}={parts[at + step]} {parts[at + step + 1]}" for step in (-1, 0)),
            *(f"group{step}={g}" for step in (-2, -1, 0, 1, 2) for g in enumerate(groups[at + step])),
        ]
        for at, spelling in enumerate(spellings, len(edge))
    ]


@lru_cache(50_000)
def _own_features(spelling: str) -> tuple[str, ...]:
    word = fold(spelling)
    kinds = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in spelling)
    return (
        "bias",
        f"shape={''.join(kind for kind, _ in groupby(kinds))}",
        f"stem={_STEMMER.stem(word)}",
        *(f"prefix={word[:size]}" for size in (2, 3)),
        *(f"suffix={word[-size:]}" for size in (2, 3)),
        *(f"theme={theme}" for theme in _themes().get(word, ())),
    )


@cache
def _themes() -> dict[str, list[str]]:
    """Each word's Empath categories, in place of the semantic types of UMLS, which takes a licence."""
    themes = defaultdict(list)
    for theme, words in Empath().cats.items():
        for word in set(words):
            themes[word].append(theme)
    return dict(themes)
