"""The character and word BiLSTM-CRF, and the transfer of its layers from one corpus to another."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import torch
from torch import Tensor, nn

from classifiers.methods.neural.batches import Padded, pad
from classifiers.methods.neural.loop import device_of
from classifiers.methods.neural.words import PADDING, UNKNOWN, Vocabulary, fold
from classifiers.methods.stressors.bilstm import BiLSTM
from classifiers.methods.stressors.sentences import Sentence, Tag
from classifiers.methods.stressors.tagger import Lesson, Tagger

Layer = Literal["words", "characters", "character-lstm", "word-lstm", "dense", "crf"]
LAYERS = get_args(Layer)
"""From the input upwards."""

_LETTERS = 12
"""How much of a word's spelling is read."""


class NeuralTagger(Tagger):
    def __init__(self, words: Sequence[str], characters: Sequence[str], width: int) -> None:
        super().__init__()
        self.vocabulary, self.alphabet = Vocabulary(words), Vocabulary(characters)
        self.words = nn.Embedding(len(self.vocabulary), width, PADDING)
        self.characters = nn.Embedding(len(self.alphabet), 25, PADDING)
        self.character_lstm = BiLSTM(25, 25)
        self.dropout = nn.Dropout(0.5)
        self.word_lstm = BiLSTM(width + self.character_lstm.width, 100)
        self.dense = nn.Sequential(nn.Linear(self.word_lstm.width, 100), nn.Tanh(), nn.Linear(100, len(Tag)))

    def describe(self) -> dict[str, Any]:
        words, characters = self.vocabulary.words, self.alphabet.words
        return {"words": words, "characters": characters, "width": self.words.embedding_dim}

    def forward(self, sentences: Sequence[Sentence]) -> Padded:
        device = device_of(self)
        ids, mask = pad([self.vocabulary.numbers(fold(word.text) for word in s) for s in sentences], device)
        distinct: dict[str, int] = {}
        places = [[distinct.setdefault(word.text[:_LETTERS], len(distinct)) for word in s] for s in sentences]
        letters = pad([self.alphabet.numbers(spelling) for spelling in distinct], device)
        spellings = self.character_lstm.summary(self.characters(letters.values), letters.mask)
        vectors = torch.cat(
            [self.words(ids), nn.functional.embedding(pad(places, device).values, spellings)], 2
        )
        return Padded(self.dense(self.word_lstm(self.dropout(vectors), mask)), mask)

    def loss(self, lessons: list[Lesson]) -> Tensor:
        scores, mask = self([sentence for sentence, _ in lessons])
        return -self.crf(scores, pad([tags for _, tags in lessons], mask.device).values, mask, "mean")

    @torch.no_grad()
    def take(self, source: "NeuralTagger", last: Layer) -> None:
        """Copies every layer up to `last`. Words and characters that the source never saw keep their rows."""
        tables = {
            "words": (self.vocabulary, source.vocabulary),
            "characters": (self.alphabet, source.alphabet),
        }
        for name in LAYERS[: LAYERS.index(last) + 1]:
            ours, theirs = (getattr(tagger, name.replace("-", "_")) for tagger in (self, source))
            if name in tables:
                own, other = tables[name]
                rows = torch.tensor(other.numbers(own.words), dtype=torch.long)
                known = rows != UNKNOWN
                ours.weight[UNKNOWN + 1 :][known] = theirs.weight[rows[known]]
                ours.weight[UNKNOWN] = theirs.weight[UNKNOWN]
            else:
                ours.load_state_dict(theirs.state_dict())
