"""What the two taggers share: scores for each word's tag, and a CRF that picks the best run of tags."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torchcrf import CRF

from classifiers.methods.neural.batches import Padded
from classifiers.methods.neural.loop import read_all
from classifiers.methods.stressors.sentences import Sentence, Tag

Lesson = tuple[Sentence, list[int]]
"""A sentence and its words' tags."""


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.crf = CRF(len(Tag), batch_first=True)

    def forward(self, sentences: Sequence[Sentence]) -> Padded:
        """Each word's score for each tag."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """The arguments that build a tagger which takes this one's weights."""
        raise NotImplementedError

    def tag(self, sentences: Sequence[Sentence], leans: Sequence[float]) -> list[list[list[int]]]:
        """For each sentence, its tags under each lean, which is added to the score for beginning a span."""
        shifts: Tensor = torch.tensor(leans)[:, None] * torch.eye(len(Tag))[Tag.BEGIN]

        def read(batch: list[Sentence]) -> list[list[list[int]]]:
            scores, mask = self(batch)
            return [
                list(tags) for tags in zip(*(self.crf.decode(scores + s, mask) for s in shifts), strict=True)
            ]

        return read_all(read, sentences, 128, len)
