"""Examples to batches, and batches to the arrays that the network reads.

Each sentence is a row, so a pair is two rows in a row. Embeddings look up every distinct word of
a batch once:

=====================  =============  ====================================================
``lengths``            (rows,)        how many words each row has
``words``              (rows, words)  which distinct word stands at each place; 0 as padding
``<embedding>.rows``   (units,)       the table rows of all distinct words, one after another
``<embedding>.owners`` (units,)       the distinct word that each of those belongs to
``<embedding>.counts`` (distinct,)    how many of them each distinct word has
=====================  =============  ====================================================
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from jmt.corpus.sentence import Example
from jmt.features.lexicons import Lexicon, normalize

_REMEMBERED_WORDS = 100_000


class Featurizer:
    """Builds a batch's arrays, and remembers the table rows of recent words."""

    def __init__(self, lexicons: Mapping[str, Lexicon]) -> None:
        self._lexicons = lexicons
        self._packed_rows = lru_cache(_REMEMBERED_WORDS)(self._pack_rows)

    def __call__(self, examples: Iterable[Example]) -> dict[str, np.ndarray]:
        rows = [sentence.words for example in examples for sentence in example.sentences]
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        distinct: dict[str, int] = {}
        numbers = [distinct.setdefault(word, len(distinct)) for word in chain.from_iterable(rows)]
        mask = np.arange(max(map(len, rows))) < lengths[:, None]
        words = np.zeros(mask.shape, dtype=np.int64)
        words[mask] = numbers

        arrays = {"lengths": lengths, "words": words}
        per_lexicon = zip(*map(self._packed_rows, map(normalize, distinct)), strict=True)
        for name, packed in zip(self._lexicons, per_lexicon, strict=True):
            counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 8
            arrays[f"{name}.rows"] = np.frombuffer(bytearray().join(packed), np.int64)
            arrays[f"{name}.owners"] = np.arange(len(packed)).repeat(counts)
            arrays[f"{name}.counts"] = counts
        return arrays

    def _pack_rows(self, word: str) -> tuple[bytes, ...]:
        """A word's rows in each table, as bytes: those are the quickest to join into an array."""
        return tuple(
            array("q", lexicon.rows(word)).tobytes() for lexicon in self._lexicons.values()
        )


def padded_size(example: Example) -> int:
    """How many places an example takes in a batch of its own."""
    rows = example.sentences
    return len(rows) * max(len(rows[0].words), len(rows[-1].words))


def cut_batches(
    examples: Sequence[Example], most_words: int, most_examples: int | None = None
) -> Iterator[list[Example]]:
    """Group examples of like length, the longest first, so that a batch's shape follows from it.

    An example that exceeds ``most_words`` is a batch of its own.
    """
    ordered = sorted(examples, key=padded_size, reverse=True)
    start = 0
    while start < len(ordered):
        fitting = max(most_words // padded_size(ordered[start]), 1)
        size = min(fitting, most_examples or fitting)
        yield ordered[start : start + size]
        start += size
