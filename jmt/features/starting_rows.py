"""The pretrained vectors that a learned table of words or n-grams starts from."""

import logging
from pathlib import Path

import numpy as np

from jmt.config.embeddings import Ngrams, Startable, Words
from jmt.errors import UserError
from jmt.features.lexicons import Vocabulary, ngram_key
from jmt.features.pretrained import load_pieces, principal_components
from jmt.features.vectors import find_vectors

logger = logging.getLogger(__name__)


def starting_rows(key: str, vocabulary: Vocabulary) -> tuple[list[int], np.ndarray] | tuple[()]:
    """Row numbers and their (rows, at most the table's width) vectors, if the settings name any."""
    settings, units = vocabulary.settings, list(vocabulary.counts)
    if isinstance(settings, Words) and settings.source and units:
        pieces, table = load_pieces(f"{key}.source", settings.source, settings.width)
        vectors = np.stack([table[rows].mean(axis=0) for rows in pieces.rows(units)])
        return list(range(1, vocabulary.size)), vectors
    if not (isinstance(settings, Startable) and settings.file):
        return ()

    spellings = map(ngram_key, units) if isinstance(settings, Ngrams) else units
    rows = {spelling: row for row, spelling in enumerate(spellings, 1)}
    found = find_vectors(
        Path(settings.file), rows, isinstance(settings, Words) and settings.lowercase
    )
    if not found:
        example = next(iter(rows), "")
        cause = f"has none of the training data's {settings.type}, such as {example!r}"
        raise UserError(f"{key}.file: {settings.file} {cause}")
    logger.info("%s: %d of %d rows start from %s", key, len(found), len(rows), settings.file)
    vectors = principal_components(np.stack(list(found.values())), settings.width)
    return [rows[spelling] for spelling in found], vectors
