"""Tables of word vectors for an embedding layer to start from. Row n is for word n of the vocabulary."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from classifiers.datasets import DataError
from classifiers.methods.neural.words import PADDING, UNKNOWN, Vocabulary
from classifiers.posts.encoders import ENCODERS


def file_vectors(vocabulary: Vocabulary, path: Path) -> Tensor:
    """Reads fastText's `.bin` or `.vec`, or, under any other name, GloVe's text. Each may be gzipped."""
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    if not path.is_file():
        raise DataError(f"There is no file of word vectors at {path}.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        if suffix == ".bin":
            vectors = load_facebook_vectors(str(path))
        else:
            vectors = KeyedVectors.load_word2vec_format(str(path), no_header=suffix != ".vec")
    except Exception as error:  # gensim passes on whatever its parsing trips over.
        kind = {".bin": "fastText's binary", ".vec": "fastText's text"}.get(suffix, "GloVe's text")
        raise DataError(f"{path} is not in {kind} format, which its name calls for: {error}") from error
    found = {word: vectors[word] for word in vocabulary.words if word in vectors}
    if not found:
        raise DataError(f"{path} has a vector for none of the words in the training data.")
    return _table(vocabulary, found)


def encoder_vectors(vocabulary: Vocabulary, width: int | None = None) -> Tensor:
    """Needs no file: a word's vector is the mean of its pieces' in the English encoder.

    With `width`, only that many principal components are kept.
    """
    pieces = _pieces(ENCODERS["en"].file("model.safetensors"), width)
    tokenizer = Tokenizer.from_file(str(ENCODERS["en"].file("tokenizer.json")))
    tokenizer.no_padding()
    # The tokenizer refuses half an emoji, such as ends a tweet that was cut short.
    whole = [word.encode(errors="ignore").decode() for word in vocabulary.words]
    spellings = tokenizer.encode_batch(whole, add_special_tokens=False)
    spelled = zip(vocabulary.words, spellings, strict=True)
    found = {word: pieces[spelling.ids].mean(0) for word, spelling in spelled if spelling.ids}
    if not found:
        raise DataError("No word is in enough of the training texts to be learned.")
    return _table(vocabulary, found)


@lru_cache(1)
def _pieces(weights: Path, width: int | None) -> np.ndarray:
    with safe_open(weights, "numpy") as file:
        pieces = file.get_tensor("embeddings.word_embeddings.weight")
    pieces = pieces - pieces.mean(0)
    if width is None:
        return pieces
    return pieces @ np.linalg.eigh(pieces.T @ pieces).eigenvectors[:, ::-1][:, :width].copy()


def _table(vocabulary: Vocabulary, found: dict[str, np.ndarray]) -> Tensor:
    """At the scale of GloVe's vectors, so that one learning rate suits every source.

    A word without a vector starts at random.
    """
    known = torch.from_numpy(np.stack(list(found.values()))).float()
    if not (known.isfinite().all() and known.any()):
        raise DataError("The word vectors are all zero, or hold values that are not numbers.")
    table = torch.randn(len(vocabulary), known.shape[1], generator=torch.Generator().manual_seed(0))
    table[vocabulary.numbers(found)] = known / known.square().mean().sqrt()
    table[[PADDING, UNKNOWN]] = 0
    return table * 0.4
