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

For a table of ``Places``, ``<embedding>.rows`` is (rows, words) and the only array. A model with
a ``dual`` task or a supervised tree also gets ``given_heads``, of the same shape.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np

from jmt.corpus.sentence import Example
from jmt.features.lexicons import Lexicon, normalize
from jmt.features.places import Places
from jmt.tasks.base import pad

Item = TypeVar("Item")

_REMEMBERED_WORDS = 50_000


class Featurizer:
    """Builds a batch's arrays, and remembers the table rows of recent words."""

    def __init__(self, lexicons: Mapping[str, Lexicon | Places], gives_heads: bool = False) -> None:
        self._places = {name: own for name, own in lexicons.items() if isinstance(own, Places)}
        self._lexicons = {
            name: own for name, own in lexicons.items() if not isinstance(own, Places)
        }
        self._gives_heads = gives_heads
        self._remembered: dict[str, tuple[bytes, ...]] = {}

    def __call__(self, examples: Iterable[Example]) -> dict[str, np.ndarray]:
        sentences = [sentence for example in examples for sentence in example.sentences]
        rows = [sentence.words for sentence in sentences]
        lengths = list(map(len, rows))
        longest = max(lengths)
        distinct: defaultdict[str, int] = defaultdict(count().__next__)
        words = pad([[*map(distinct.__getitem__, row)] for row in rows], 0, longest)

        arrays = {"lengths": np.array(lengths, np.int64), "words": words}
        if self._gives_heads:
            arrays["given_heads"] = pad([each.heads or () for each in sentences], 0, longest)
        for name, places in self._places.items():
            arrays[f"{name}.rows"] = pad(map(places.rows, sentences), 0, longest)
        if not self._lexicons:
            return arrays
        numbers = np.arange(len(distinct))
        for name, packed in zip(self._lexicons, self._packed_rows(distinct), strict=True):
            counts = np.array([len(own) // 8 for own in packed], np.int64)
            arrays[f"{name}.rows"] = np.frombuffer(bytearray().join(packed), np.int64)
            arrays[f"{name}.owners"] = numbers.repeat(counts)
            arrays[f"{name}.counts"] = counts
        return arrays

    def _packed_rows(self, words: Collection[str]) -> Iterable[tuple[bytes, ...]]:
        """For each table, each word's rows as bytes, which are quickest to join into an array."""
        if len(self._remembered) > _REMEMBERED_WORDS:
            self._remembered = {}
        remembered = self._remembered  # Another thread may replace it meanwhile.
        if new := [word for word in words if word not in remembered]:
            spellings = list(map(normalize, new))
            packed = [
                [array("q", rows).tobytes() for rows in lexicon.rows(spellings)]
                for lexicon in self._lexicons.values()
            ]
            remembered.update(zip(new, zip(*packed, strict=True), strict=True))
        return zip(*map(remembered.__getitem__, words), strict=True)


def padded_size(example: Example) -> int:
    """How many places an example takes in a batch of its own."""
    rows = example.sentences
    return len(rows) * max(len(rows[0].words), len(rows[-1].words))


def cut_batches(
    examples: Sequence[Item],
    most_words: int,
    most_examples: int | None = None,
    size: Callable[[Any], int] = padded_size,
) -> Iterator[list[Item]]:
    """Group examples of like length, the longest first, so that a batch's shape follows from it.

    An example that exceeds ``most_words`` is a batch of its own.
    """
    ordered = sorted(examples, key=size, reverse=True)
    start = 0
    while start < len(ordered):
        fitting = max(most_words // size(ordered[start]), 1)
        end = start + min(fitting, most_examples or fitting)
        yield ordered[start:end]
        start = end
