"""Marks the stressors in a post, with either tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import PositiveInt

from classifiers import methods, metrics
from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.interface import Method, State
from classifiers.methods.neural import loop
from classifiers.methods.neural.weights import arrays_of, restore
from classifiers.methods.neural.words import Vocabulary, folded_words
from classifiers.methods.stressors import categories
from classifiers.methods.stressors.neural_tagger import LAYERS, Layer, NeuralTagger
from classifiers.methods.stressors.options import WIDTHS, VectorOptions
from classifiers.methods.stressors.sentences import Place, split_sentences, to_places, to_tags
from classifiers.methods.stressors.tagger import Lesson, Tagger
from classifiers.metrics import Extent
from classifiers.posts.encoders import ModelError

_LEANS = (-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
_PLAIN_SENTENCES = 1.5
"""Kept for each sentence with a stressor. Nine in ten have none, and the lean makes up for those left out."""
_FEWER_POSTS = (300, 600)


class StressorSpans(Method):
    name, task = "stressor-spans", tasks.SPANS
    variants = {
        "bilstm-crf": {},
        **{f"bilstm-crf-{width}": {"width": width} for width in WIDTHS if width != VectorOptions.width},
        "feature-crf": {"tagger": "features"},
        **{f"transfer-{layer}": {"transfer": layer} for layer in LAYERS},
        **{f"bilstm-crf-{posts}-posts": {"posts": posts} for posts in _FEWER_POSTS},
        **{f"transfer-crf-{posts}-posts": {"posts": posts, "transfer": "crf"} for posts in _FEWER_POSTS},
        "bilstm-crf-all-posts": {"posts": None},
    }

    @dataclass(frozen=True)
    class Options(VectorOptions):
        tagger: Literal["bilstm", "features"] = "bilstm"
        posts: PositiveInt | None = 1200
        """How many posts' spans the tagger learns from. Words and categories come from all the posts."""
        transfer: Layer | None = None
        """The highest layer to copy from `source` before training."""
        source: str = ""
        """The folder of a BiLSTM-CRF that was trained on another corpus."""
        epochs: PositiveInt = 4

    _tagger: Tagger

    def train(self, examples: Sequence[tasks.Example], data: Data) -> None:
        super().train(examples, data)
        self.training["examples"] = len(examples[: self.options.posts])

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        source = self._source()
        sample = Random(0).sample(list(examples), len(examples))[: self.options.posts]
        learnt, held = loop.hold_out(sample, lambda example: bool(example.label), 0.15, self.seed)
        if not (any(example.label for example in learnt) and any(example.label for example in held)):
            raise DataError(
                "It takes two posts with a span at least: one to learn from, and one to hold out."
            )
        texts = [example.item.text for example in examples]
        vocabulary = Vocabulary.count(map(folded_words, texts))
        table = self.options.table(vocabulary)
        if self.options.tagger == "features":
            from classifiers.methods.stressors.feature_tagger import FeatureTagger, cluster

            self._tagger = FeatureTagger.trained(self._lessons(learnt), cluster(vocabulary, table, self.seed))
        else:
            if source and source.words.embedding_dim != table.shape[1]:
                raise ModelError(
                    f"The source has word vectors of another width: {source.words.embedding_dim}."
                )

            def build() -> NeuralTagger:
                tagger = NeuralTagger(vocabulary.words, Vocabulary.count(texts).words, table.shape[1])
                tagger.words.weight.data.copy_(table)
                if source:
                    tagger.take(source, self.options.transfer)
                return tagger

            schedule = loop.Schedule(epochs=self.options.epochs, rate=0.01, warm_up=0.1, seed=self.seed)
            lessons = self._lessons(learnt), self._lessons(held)
            self._tagger = loop.fit(build, NeuralTagger.loss, *lessons, schedule, lambda pair: len(pair[0]))
        self._lean = self._best_lean(held)
        self._categories = categories.learn(examples, self.seed)

    def predict(self, items: Sequence[Post]) -> list[list[Extent]]:
        return self.unfiltered(items)

    def unfiltered(self, items: Sequence[Post]) -> list[list[Extent]]:
        """The spans of every post, even where this tagger is the last step of a pipeline."""
        [found] = self._places(items, [self._lean])
        phrases = [post.text[start:end] for post, own in zip(items, found, strict=True) for start, end in own]
        names = iter(categories.name(self._categories, phrases))
        return [[(start, end, next(names)) for start, end in own] for own in found]

    def state(self) -> State:
        return {
            "tagger": self._tagger.describe(),
            "weights": arrays_of(self._tagger),
            "lean": self._lean,
            "categories": self._categories,
        }

    def restore(self, state: State) -> None:
        if self.options.tagger == "features":
            from classifiers.methods.stressors.feature_tagger import FeatureTagger

            self._tagger = restore(FeatureTagger(**state["tagger"]), state["weights"])
        else:
            self._tagger = restore(NeuralTagger(**state["tagger"]), state["weights"])
        self._lean, self._categories = state["lean"], state["categories"]

    def _source(self) -> NeuralTagger | None:
        if not self.options.transfer:
            return None
        if self.options.tagger != "bilstm":
            raise ModelError("Only the BiLSTM-CRF has layers to transfer.")
        if not self.options.source:
            raise ModelError(
                "To transfer layers, name a tagger trained on another corpus: --option source=FOLDER."
            )
        source = methods.load(Path(self.options.source))
        if not (isinstance(source, StressorSpans) and isinstance(source._tagger, NeuralTagger)):
            raise ModelError(f"{self.options.source} holds no BiLSTM-CRF to transfer layers from.")
        return source._tagger

    def _lessons(self, examples: Sequence[tasks.Example]) -> list[Lesson]:
        lessons = [
            (sentence, to_tags(sentence, (span[:2] for span in example.label)))
            for example in examples
            for sentence in split_sentences(example.item.text)
        ]
        marked = [lesson for lesson in lessons if any(lesson[1])]
        plain = [lesson for lesson in lessons if not any(lesson[1])]
        return marked + Random(self.seed).sample(
            plain, min(len(plain), round(len(marked) * _PLAIN_SENTENCES))
        )

    def _places(self, posts: Sequence[Post], leans: Sequence[float]) -> list[list[list[Place]]]:
        """For each lean, each post's spans."""
        split = [split_sentences(post.text) for post in posts]
        tagged = iter(self._tagger.tag([sentence for own in split for sentence in own], leans))
        pairs = [list(zip(own, islice(tagged, len(own)), strict=True)) for own in split]
        return [
            [[place for sentence, tags in own for place in to_places(sentence, tags[lean])] for own in pairs]
            for lean in range(len(leans))
        ]

    def _best_lean(self, held: Sequence[tasks.Example]) -> float:
        """By exact and inexact F1 together, on whole posts. Of equals, the smallest."""
        truth = [metrics.without_categories(example.label) for example in held]
        scores = {}
        for lean, found in zip(_LEANS, self._places([example.item for example in held], _LEANS), strict=True):
            pairs = list(zip(truth, ([(*place, None) for place in own] for own in found), strict=True))
            scores[lean] = sum(
                metrics.ratio(metrics.span_tallies(pairs, exact).sum(0)) for exact in (True, False)
            )
        return max(_LEANS, key=lambda lean: (scores[lean], -abs(lean)))
