"""The vectors of a frozen transformer, kept in half precision under a hash of their sentence."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from jmt.errors import UserError

Pieces = list[list[int]]
"""The pieces of each word of a sentence."""


class FeatureCache:
    """In memory, or in a file that several runs and encoders may share."""

    def __init__(self, file: str | None, encoder: str) -> None:
        self._file, self._encoder = file, encoder
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
        try:
            self._store = sqlite3.connect(file or ":memory:", timeout=600)
            self._store.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, content)")
        except sqlite3.Error as error:
            raise UserError(f"{file}: this cannot serve as a cache ({error})") from None

    def fetch(
        self, sentences: Sequence[Pieces], encode: Callable[[Sequence[Pieces]], list[Tensor]]
    ) -> list[Tensor]:
        """(words, width) for each sentence. Those that are not there yet are encoded together."""
        keys = [hashlib.sha256(f"{self._encoder} {each}".encode()).digest() for each in sentences]
        query = "SELECT content FROM vectors WHERE key = ?"
        try:
            found = {key: row[0] for key in keys for row in self._store.execute(query, [key])}
            new = {key: each for key, each in zip(keys, sentences, strict=True) if key not in found}
            if new:
                vectors = (each.half().cpu().numpy().tobytes() for each in encode([*new.values()]))
                rows = list(zip(new, vectors, strict=True))
                with self._store:
                    self._store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                found.update(rows)
        except sqlite3.Error as error:
            raise UserError(f"{self._file or 'the cache of features'}: {error}") from None
        return [
            torch.frombuffer(bytearray(found[key]), dtype=torch.half).view(len(sentence), -1)
            for key, sentence in zip(keys, sentences, strict=True)
        ]
