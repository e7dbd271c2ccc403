"""What vectors are scored on: rated pairs of words, and analogies. Case is ignored."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jmt.corpus.catalogue import find_corpus
from jmt.corpus.files import fault, read_lines
from jmt.corpus.tables import NUMBER
from jmt.features.lexicons import normalize


class Questions(NamedTuple):
    name: str
    rows: list[list[str]]
    """Each has two words, or the four of "a is to b as c is to d"."""
    ratings: list[float] | None = None
    """Of pairs."""


def catalogue_sets() -> list[Questions]:
    pairs, analogies = find_corpus("wordsim"), find_corpus("analogy")
    pairs.fetch()
    analogies.fetch()
    rated = [read_pairs(path, name) for name, path in pairs.splits.items()]
    return [*rated, *read_analogies(analogies.splits["test"], "analogies")]


def read_sets(similarity: Sequence[Path], analogies: Sequence[Path]) -> list[Questions]:
    rated = [read_pairs(path, str(path)) for path in similarity]
    return rated + [part for path in analogies for part in read_analogies(path, str(path))]


def read_pairs(path: Path, name: str) -> Questions:
    """The first line may be a header."""
    rows, ratings = [], []
    for index, (line, fields) in enumerate(_read_fields(path)):
        rating = fields[-1].replace(",", ".")
        if len(fields) == 3 and NUMBER.fullmatch(rating) and math.isfinite(float(rating)):
            rows.append(fields[:2])
            ratings.append(float(rating))
        elif index or len(fields) != 3:
            raise fault(path, line, "expected two words and a rating")
    if len(set(ratings)) < 2:
        raise fault(path, None, "a correlation needs pairs with different ratings")
    return Questions(name, rows, ratings)


def read_analogies(path: Path, name: str) -> list[Questions]:
    """As in word2vec's file, a line ``: gram...`` heads a section of syntactic ones."""
    kinds: dict[str, list[list[str]]] = {}
    kind = "semantic"
    for line, fields in _read_fields(path):
        if fields[0].startswith(":"):
            kind = "syntactic" if "".join(fields).startswith(":gram") else "semantic"
        elif len(fields) == 4:
            kinds.setdefault(kind, []).append(fields)
        else:
            raise fault(path, line, "expected four words, or ':' and the name of a section")
    if not kinds:
        raise fault(path, None, "it has no analogies")
    if len(kinds) == 1:
        return [Questions(name, rows) for rows in kinds.values()]
    return [Questions(f"{kind} {name}", rows) for kind, rows in kinds.items()]


def _read_fields(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Fields are parted by tabs, semicolons, commas or spaces: the first that gives three."""
    for line, text in read_lines(path, comment="# "):
        if text.strip():
            ways = (text.strip().split(mark) for mark in "\t;,")
            fields = next((way for way in ways if len(way) > 2), text.split())
            yield line, [normalize(field.strip(' "')).lower() for field in fields]
