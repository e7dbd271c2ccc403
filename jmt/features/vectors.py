"""Word vectors in the text format of GloVe, word2vec and fastText."""

from collections.abc import Collection, Iterator
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from jmt.config.embeddings import Vectors
from jmt.corpus.files import fault, read_lines
from jmt.corpus.tables import NUMBER
from jmt.features.lexicons import WordList, normalize
from jmt.features.pretrained import principal_components


def load_vectors(settings: Vectors, wanted: Collection[str]) -> tuple[WordList, np.ndarray]:
    """The file's first words and the wanted ones, and their table as (1 + words, width).

    Of two equal words the first wins. The first row, for unknown words, is that of the empty
    word, as in Metal; without one it is the mean.
    """
    path = Path(settings.file)
    spellings = {"", *map(normalize, wanted), *(normalize(word).lower() for word in wanted)}
    vectors: dict[str, np.ndarray] = {}
    for rank, (line, word, numbers) in enumerate(_read_rows(path)):
        if word not in vectors and (rank < settings.most_words or word in spellings):
            vectors[word] = _parse(numbers, path, line)
    unknown = vectors.pop("", None)
    if not vectors:
        raise fault(path, None, "it has no vectors, or none for the words of the training data")
    known = np.stack(list(vectors.values()))
    table = np.vstack([known.mean(axis=0) if unknown is None else unknown, known])
    return WordList(list(vectors)), principal_components(table, settings.width)


def _read_rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, word and numbers. A word is whatever comes before the numbers."""
    lines = ((number, text.rstrip(" \t")) for number, text in read_lines(path) if text.strip())
    for first in lines:
        fields = first[1].replace("\t", " ").split(" ")
        if len(fields) == 2 and all(map(str.isdecimal, fields)):
            width, rows = int(fields[1]), chain(lines)
        else:
            width, rows = len([*takewhile(NUMBER.fullmatch, fields[:0:-1])]), chain([first], lines)
        for number, text in rows:
            word, *numbers = text.replace("\t", " ").rsplit(" ", width)
            if not width or len(numbers) != width:
                raise fault(path, number, f"expected a word and {width or 'its'} numbers")
            yield number, normalize(word), numbers


def _parse(numbers: list[str], path: Path, line: int) -> np.ndarray:
    try:
        return np.asarray_chkfinite(numbers, dtype=np.float32)
    except ValueError:
        raise fault(path, line, f"expected a word and {len(numbers)} finite numbers") from None
