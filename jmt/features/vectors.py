"""Word vectors in the text format of GloVe, word2vec and fastText."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import multimode

import numpy as np

from jmt.config.embeddings import Vectors
from jmt.corpus.files import Line, fault, open_bytes, read_lines
from jmt.corpus.tables import NUMBER
from jmt.features.lexicons import WordList, normalize
from jmt.features.pretrained import principal_components

_HEADER = re.compile(r" *[0-9]+ +[0-9]+")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")
_SAMPLED_LINES, _SAMPLED_BYTES = 20, 4096


def load_vectors(settings: Vectors, wanted: Collection[str]) -> tuple[WordList, np.ndarray]:
    """The file's first words and the wanted ones, and their table as (1 + words, width).

    Of two equal words the first wins. The first row, for unknown words, is that of the empty
    word, as in Metal; without one it is the mean.
    """
    path = Path(settings.file)
    spellings = {"", *map(normalize, wanted), *(normalize(word).lower() for word in wanted)}
    vectors: dict[str, np.ndarray] = {}
    for rank, (line, word, numbers) in enumerate(read_rows(path)):
        if word not in vectors and (rank < settings.most_words or word in spellings):
            vectors[word] = parse_vector(numbers, path, line)
    unknown = vectors.pop("", None)
    if not vectors:
        raise fault(path, None, "it has no vectors, or none for the words of the training data")
    known = np.stack(list(vectors.values()))
    table = np.vstack([known.mean(axis=0) if unknown is None else unknown, known])
    return WordList(list(vectors)), principal_components(table, settings.width)


def find_vectors(path: Path, units: Collection[str], lowercase: bool) -> dict[str, np.ndarray]:
    """The vectors that a file has for some units. A unit's own spelling wins over a cased one."""
    exact: dict[str, np.ndarray] = {}
    cased: dict[str, np.ndarray] = {}
    for line, word, numbers in read_rows(path):
        unit = word.lower() if lowercase else word
        found = exact if unit == word else cased
        if unit in units and unit not in found:
            found[unit] = parse_vector(numbers, path, line)
    return cased | exact


def read_rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and numbers. A word is whatever comes before the numbers."""
    _check_is_text(path)
    lines = (
        (line, text.replace("\t", " ").rstrip(" "))
        for line, text in read_lines(path)
        if text.strip()
    )
    first = list(islice(lines, _SAMPLED_LINES))
    header = first.pop(0) if first and _HEADER.fullmatch(first[0][1]) else None
    if not first:
        return
    width = _find_width(header, first, path)
    for line, text in chain(first, lines):
        pieces_of_word = text.count(" ") - width + 1
        if not width or pieces_of_word < 1:
            raise fault(path, line, f"expected a word and {width or 'its'} numbers")
        *pieces, numbers = text.split(" ", pieces_of_word)
        yield line, normalize(" ".join(pieces)), numbers


def _check_is_text(path: Path) -> None:
    with open_bytes(path) as stream:
        if _CONTROL_BYTE.search(stream.read(_SAMPLED_BYTES)):
            cause = "it is a binary file; give the vectors as UTF-8 text (.vec or .txt)"
            raise fault(path, None, cause)


def _find_width(header: Line | None, rows: list[Line], path: Path) -> int:
    """Most rows agree on it, though a word such as "route 66" makes its own look wider."""
    counts = [len([*takewhile(_is_number, text.split(" ")[:0:-1])]) for _, text in rows]
    if header is None:
        return min(multimode(counts))
    width = int(header[1].split()[1])
    if width not in counts:
        raise fault(path, header[0], f"it gives the width as {width}, which the rows do not have")
    return width


def _is_number(field: str) -> bool:
    """An empty field counts, so that a doubled space is refused and not taken into the word."""
    return not field or bool(NUMBER.fullmatch(field))


def parse_vector(numbers: str, path: Path, line: int) -> np.ndarray:
    try:
        return np.asarray_chkfinite(numbers.split(" "), dtype=np.float32)
    except ValueError:
        cause = "expected a word and finite numbers, with one space or tab before each"
        raise fault(path, line, cause) from None
