"""Words and pairs of words as hashed features, so that weights hold no text."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

SIZE = 2**15

_WORD = re.compile(r"\w+")


def words(text: str) -> list[str]:
    """Without case or apostrophes, which many people leave out."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("'", "").replace("’", ""))


def present(passages: Sequence[Sequence[str]]) -> csr_array:
    """A row for each passage, with 1 for each word and pair that it has."""
    rows = [
        {crc32(gram.encode()) % SIZE for gram in (*passage, *map(" ".join, pairwise(passage)))}
        for passage in passages
    ]
    columns = np.fromiter((column for row in rows for column in sorted(row)), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns)), columns, starts), (len(rows), SIZE))


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(1))
    return csr_array(matrix * (1 / np.maximum(lengths, 1e-9))[:, None])
