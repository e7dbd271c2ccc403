"""Saved vectors, read back as they are: a text file, or a folder like the paper's release."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jmt.config.embeddings import Ngrams
from jmt.corpus.files import fault
from jmt.features.lexicons import character_ngrams, ngram_key
from jmt.features.vectors import find_vectors, parse_vector, read_rows
from jmt.studies.vectors.folder import NGRAMS, RECORD, WORDS, read_record

MOST_WORDS = 300_000
"""How many of a file's first words are read, besides those that are asked about."""

_ANY_SIZE = Ngrams(sizes=[1, 2, 3, 4, 5, 6])

Vectors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Space:
    known: Vectors
    unseen: Vectors
    """What the n-grams give for some other words."""

    def directions(self, words: Iterable[str]) -> np.ndarray:
        """(words, width) of length 1, or 0 for a word without a vector."""
        zero = np.zeros_like(next(iter(self.known.values())))
        return unit_rows(np.stack([self.known.get(w, self.unseen.get(w, zero)) for w in words]))

    def __contains__(self, word: str) -> bool:
        return word in self.known or word in self.unseen


def read_spaces(path: Path, wanted: Collection[str]) -> dict[str, Space]:
    """By name. The paper's two tables are trained apart, and so are two spaces."""
    words = read_words(path / WORDS if path.is_dir() else path, wanted)
    if not (path / NGRAMS).exists():
        return {"words": Space(words, {})}
    unseen = [word for word in wanted if word not in words]
    if (path / RECORD).exists() and read_record(path)["settings"]["method"] == "subword":
        return {"words and n-grams": Space(words, ngram_means(path / NGRAMS, unseen))}
    means = ngram_means(path / NGRAMS, [*words, *unseen])
    known = {word: means.pop(word) for word in words if word in means}
    if not known:
        raise fault(path / NGRAMS, None, "it has no n-grams spelled like 3gram-#BEGIN#ca")
    return {"words": Space(words, {}), "n-grams": Space(known, means)}


def read_words(path: Path, wanted: Collection[str], most: int = MOST_WORDS) -> Vectors:
    """In lower case. Of several spellings the first, which is usually the commonest, wins."""
    vectors: Vectors = {}
    for line, spelling, numbers in read_rows(path):
        word = spelling.lower()
        if word not in vectors and (len(vectors) < most or word in wanted):
            vectors[word] = parse_vector(numbers, path, line)
    if not vectors:
        raise fault(path, None, "it has no vectors")
    return vectors


def ngram_means(path: Path, words: Sequence[str]) -> Vectors:
    """For each word that has any n-gram in the file, their mean."""
    keys = {word: [*map(ngram_key, character_ngrams(word, _ANY_SIZE))] for word in words}
    table = find_vectors(path, {key for own in keys.values() for key in own}, lowercase=False)
    found = {word: [table[key] for key in own if key in table] for word, own in keys.items()}
    return {word: sum(rows[1:], rows[0]) / len(rows) for word, rows in found.items() if rows}


def unit_rows(table: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, unless it is all zeros."""
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    return table / np.where(lengths > 0, lengths, 1)
