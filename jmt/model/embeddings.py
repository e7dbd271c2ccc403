"""Word vectors, made of the table rows that a lexicon picks for each word."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from jmt.config.embeddings import Characters, Embedding, Pieces, Placed, Transformer, Vectors, Words
from jmt.features.lexicons import UNKNOWN, Vocabulary
from jmt.model.recurrence import BiRNN, take

PRETRAINED_SIZE = 0.3
"""Pretrained vectors are scaled to the size that learned ones grow to."""

WORD_ARRAYS = ("{}.rows", "{}.owners", "{}.counts", "words")


class TableEmbedding(nn.Module):
    """A word's vector is the mean of its rows."""

    reads: tuple[str, ...] = WORD_ARRAYS
    """The arrays that ``forward`` takes, with ``{}`` for the embedding's name."""
    table: Tensor

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def forward(self, rows: Tensor, owners: Tensor, counts: Tensor, words: Tensor) -> Tensor:
        """Map the arrays of ``jmt.features.batching`` to (rows, words, width)."""
        vectors = self.look_up(rows)
        sums = vectors.new_zeros(counts.shape[0], self.table.shape[1]).index_add(0, owners, vectors)
        return functional.embedding(words, sums / counts[:, None])

    def look_up(self, rows: Tensor) -> Tensor:
        """(units,) to (units, width)."""
        raise NotImplementedError


class LearnedEmbedding(TableEmbedding):
    """Its gradient is sparse, so that a step costs the same whatever the vocabulary's size."""

    def __init__(self, size: int, width: int, initial_range: float) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.empty(size, width).uniform_(-initial_range, initial_range))

    @torch.no_grad()
    def fill(self, rows: list[int], vectors: np.ndarray) -> None:
        """Start some rows from (rows, at most the table's width) vectors."""
        self.table[rows, : vectors.shape[1]] = _standardized(vectors).float()

    def look_up(self, rows: Tensor) -> Tensor:
        return functional.embedding(rows, self.table, sparse=self.training)


class WordEmbedding(LearnedEmbedding):
    """One row for each word, with word dropout (Kiperwasser and Goldberg 2016)."""

    unknown_chance: Tensor

    def __init__(self, settings: Words, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary.size, settings.width, settings.initial_range)
        counts = torch.tensor([1, *vocabulary.counts.values()])
        chance = settings.word_dropout / (settings.word_dropout + counts)
        self.register_buffer("unknown_chance", chance, persistent=False)

    def forward(self, rows: Tensor, owners: Tensor, counts: Tensor, words: Tensor) -> Tensor:
        placed = rows[words]
        if self.training:
            dropped = torch.rand(placed.shape, device=placed.device) < self.unknown_chance[placed]
            placed = placed.masked_fill(dropped, UNKNOWN)
        return self.look_up(placed)


class CharacterEmbedding(LearnedEmbedding):
    """The last state of either direction of a BiLSTM over the characters."""

    def __init__(self, settings: Characters, size: int) -> None:
        super().__init__(size, settings.width, settings.initial_range)
        self.units = settings.units
        self.reader = BiRNN(settings.width, settings.units)

    @property
    def width(self) -> int:
        return 2 * self.units

    def forward(self, rows: Tensor, owners: Tensor, counts: Tensor, words: Tensor) -> Tensor:
        ends = counts.cumsum(0)[:, None]
        places = torch.arange(counts.max(), device=rows.device)  # type: ignore[call-overload]
        spellings = rows[torch.minimum(ends - counts[:, None] + places, ends - 1)]
        states = self.reader(self.look_up(spellings), counts)  # (distinct, characters, width)
        starts = torch.arange(counts.shape[0], device=rows.device) * states.shape[1]
        ahead, behind = take(states, starts + counts - 1), states[:, 0]
        joined = torch.cat([ahead[:, : self.units], behind[:, self.units :]], dim=-1)
        return functional.embedding(words, joined)


class PlaceEmbedding(LearnedEmbedding):
    """One row for each place, which the batch names directly."""

    reads = ("{}.rows",)

    def forward(self, rows: Tensor) -> Tensor:  # type: ignore[override]
        return self.look_up(rows)


class FrozenEmbedding(TableEmbedding):
    """A pretrained table, kept in 8 bits."""

    scales: Tensor

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(size, width, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(width))

    def fill(self, vectors: np.ndarray) -> None:
        """Store (size, width) vectors."""
        standardized = _standardized(vectors)
        self.scales.copy_(standardized.abs().amax(dim=0).clamp(min=1e-6) / 127)
        self.table.copy_((standardized / self.scales).round())

    def look_up(self, rows: Tensor) -> Tensor:
        return self.table[rows].float() * self.scales


def _standardized(vectors: np.ndarray) -> Tensor:
    return torch.from_numpy(vectors / (vectors.std() or 1) * PRETRAINED_SIZE)


def build_embedding(settings: Embedding, lexicon: Any) -> Any:
    """A module with ``reads`` and ``width``."""
    if isinstance(settings, Transformer):
        from jmt.model.transformer import TransformerEmbedding

        return TransformerEmbedding(settings, lexicon)
    if isinstance(settings, Pieces | Vectors):
        return FrozenEmbedding(lexicon.size, settings.width)
    if isinstance(settings, Words):
        return WordEmbedding(settings, lexicon)
    if isinstance(settings, Characters):
        return CharacterEmbedding(settings, lexicon.size)
    table = PlaceEmbedding if isinstance(settings, Placed) else LearnedEmbedding
    return table(lexicon.size, settings.width, settings.initial_range)
