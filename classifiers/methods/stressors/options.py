"""The choice of word vectors, which every step of the pipeline shares."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import PositiveInt
from torch import Tensor

from classifiers.methods.neural.vectors import encoder_vectors, file_vectors
from classifiers.methods.neural.words import Vocabulary

WIDTHS = (50, 100, 200)
"""Those of the GloVe Twitter vectors that the paper compares."""


@dataclass(frozen=True)
class VectorOptions:
    vectors: str = ""
    """A GloVe or fastText file. Without one, the vectors come from Lantern's English encoder."""
    width: PositiveInt = 100
    """Of the encoder's vectors. A file's have their own."""

    def table(self, vocabulary: Vocabulary) -> Tensor:
        if self.vectors:
            return file_vectors(vocabulary, Path(self.vectors))
        return encoder_vectors(vocabulary, self.width)
