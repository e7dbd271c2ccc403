"""Adjective-noun pairs with their labels, and concepts with their attributes."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jmt.bundled import DATA
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.files import read_lines


class Pairs(NamedTuple):
    words: list[tuple[str, ...]]
    """An adjective and a noun each, in lower case."""
    is_metaphor: np.ndarray


class Norms(NamedTuple):
    concepts: list[str]
    """A word stands once for each of its senses."""
    attributes: list[str]
    counts: np.ndarray
    """(concepts, attributes): how many people named each."""


class Data(NamedTuple):
    train: Pairs
    test: Pairs
    norms: Norms

    @property
    def words(self) -> set[str]:
        paired = (word for pair in self.train.words + self.test.words for word in pair)
        return {*paired, *self.norms.concepts}


def data_files(quick: bool) -> dict[str, Path]:
    """By the catalogue's names for them."""
    corpora = [find_corpus("tsvetkov-metaphor"), find_corpus("mcrae")]
    if quick:
        return {name: DATA / "metaphor" / f"{name}.txt" for own in corpora for name in own.files}
    for corpus in corpora:
        corpus.fetch()
    return corpora[0].splits | corpora[1].splits


def read_data(files: Mapping[str, Path]) -> Data:
    train, test = (
        _read_pairs(files[f"{split}-metaphorical"], files[f"{split}-literal"])
        for split in ("train", "test")
    )
    return Data(train, test, _read_norms(files["norms"]))


def _read_pairs(*paths: Path) -> Pairs:
    metaphors, literal = (
        [tuple(text.lower().split()) for _, text in read_lines(path) if text.strip()]
        for path in paths
    )
    return Pairs(metaphors + literal, np.repeat([True, False], [len(metaphors), len(literal)]))


def _read_norms(path: Path) -> Norms:
    lines = (text for _, text in read_lines(path))
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    senses, row = np.unique([own["Concept"] for own in rows], return_inverse=True)
    attributes, column = np.unique([own["Feature"] for own in rows], return_inverse=True)
    counts = np.zeros((len(senses), len(attributes)))
    counts[row, column] = [float(own["Prod_Freq"]) for own in rows]
    concepts = [sense.partition("_(")[0].lower() for sense in senses.tolist()]
    return Norms(concepts, attributes.tolist(), counts)
