"""Sorts a post by the disorder that it talks like, from its title, its text or the pair."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, Literal

import torch
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn import functional

from classifiers.contract import Post
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.methods.disorders.networks import PRETRAINED, Passages, Recurrent, Tokens, Transformer
from classifiers.methods.interface import Method, State
from classifiers.methods.neural import loop
from classifiers.methods.neural.weights import arrays_of, restore
from classifiers.methods.neural.words import Vocabulary, folded_words

_TITLE_TOKENS = 35
_HELD_OUT = 1 / 16
_HEAD_PACE = 10
"""The new layer on a pretrained encoder learns this many times as fast."""

_NETWORKS: dict[str, dict[str, Any]] = {
    "roberta": {},
    "bert": {},
    "lstm": {"epochs": 25, "batch": 32, "rate": 0.005},
}

_Network = Transformer | Recurrent
_Lesson = tuple[Tokens, int]


class Disorder(Method):
    name, task = "disorder", tasks.TOPICS
    variants = {
        f"{network}-{reads}": {"network": network, "reads": reads, **settings}
        for network, settings in _NETWORKS.items()
        for reads in ("pair", "post", "title")
    }

    @dataclass(frozen=True)
    class Options:
        network: Literal["roberta", "bert", "lstm"] = "roberta"
        reads: Literal["pair", "post", "title"] = "pair"
        posts_per_class: PositiveInt = 320
        training_tokens: Annotated[int, Field(ge=8, le=512)] = 64
        tokens: Annotated[int, Field(ge=8, le=512)] = 128
        """How much of a post the trained model reads."""
        frozen_layers: NonNegativeInt = 8
        epochs: PositiveInt = 1
        batch: PositiveInt = 16
        rate: PositiveFloat = 1e-4

    def train(self, examples: Sequence[tasks.Example], data: Data) -> None:
        """On as many posts of each class. Those with a title come first, since some variants need one."""
        shuffled = Random(0).sample(list(examples), len(examples))
        classes = defaultdict(list)
        for example in sorted(shuffled, key=lambda example: not example.item.title):
            classes[example.label].append(example)
        super().train([e for group in classes.values() for e in group[: self.options.posts_per_class]], data)

    def fit(self, examples: Sequence[tasks.Example], data: Data) -> None:
        options = self.options
        self.classes = sorted({example.label for example in examples})
        posts = [self._passages(example.item) for example in examples]
        torch.manual_seed(self.seed)
        network = self._untrained(posts)
        tokens = network.tokens(posts, self._limit(options.training_tokens))
        lessons = list(zip(tokens, (self.classes.index(example.label) for example in examples), strict=True))
        learnt, held = loop.hold_out(lessons, lambda lesson: lesson[1], _HELD_OUT, self.seed)
        schedule = loop.Schedule(
            epochs=options.epochs,
            batch=options.batch,
            rate=options.rate,
            patience=2,
            warm_up=0.1 if isinstance(network, Transformer) else None,
            clip=1.0,
            bfloat16=self._in_bfloat16(),
            seed=self.seed,
        )
        self._network = loop.fit(
            lambda: network, _loss, learnt, held, schedule, lambda lesson: len(lesson[0].ids), self._groups
        )

    def predict(self, items: Sequence[Post]) -> list[dict[str, float]]:
        def read(posts: list[Tokens]) -> list[list[float]]:
            with torch.autocast("cpu", torch.bfloat16, enabled=self._in_bfloat16()):
                return self._network(posts).double().softmax(1).tolist()

        posts = self._network.tokens(list(map(self._passages, items)), self._limit(self.options.tokens))
        rows = loop.read_all(read, posts, 16, lambda post: len(post.ids))
        return [dict(zip(self.classes, row, strict=True)) for row in rows]

    def state(self) -> State:
        network = self._network
        return {"classes": self.classes, "network": network.describe(), "weights": arrays_of(network)}

    def restore(self, state: State) -> None:
        self.classes = state["classes"]
        kind = Recurrent if self.options.network == "lstm" else Transformer
        self._network = restore(kind.described(state["network"], len(self.classes)), state["weights"])

    def _passages(self, post: Post) -> Passages:
        """In lower case, like the paper's data. Where a field is empty, the other stands in for it."""
        title, text = post.title.strip().lower(), post.text.strip().lower()
        if not (title and text):
            return (title or text,)
        return {"pair": (title, text), "post": (text,), "title": (title,)}[self.options.reads]

    def _limit(self, tokens: int) -> int:
        return min(tokens, _TITLE_TOKENS) if self.options.reads == "title" else tokens

    def _untrained(self, posts: Sequence[Passages]) -> _Network:
        if self.options.network == "lstm":
            vocabulary = Vocabulary.count(folded_words(" ".join(post)) for post in posts)
            return Recurrent(vocabulary, len(self.classes))
        source = PRETRAINED[self.options.network]
        return Transformer.pretrained(source, len(self.classes), self.options.frozen_layers)

    def _groups(self, network: _Network) -> Iterable[Any]:
        if isinstance(network, Recurrent):
            return network.parameters()
        return [
            {"params": [weight for weight in network.encoder.parameters() if weight.requires_grad]},
            {"params": network.head.parameters(), "lr": self.options.rate * _HEAD_PACE},
        ]

    def _in_bfloat16(self) -> bool:
        """A processor without instructions for it is far slower in it."""
        return self.options.network != "lstm" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _loss(network: _Network, lessons: list[_Lesson]) -> Tensor:
    posts, classes = zip(*lessons, strict=True)
    return functional.cross_entropy(
        network(posts).float(), torch.tensor(classes, device=loop.device_of(network))
    )
