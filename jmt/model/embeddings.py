"""Word vectors: the mean of the table rows that a lexicon picks for each word."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from jmt.config.network import Embedding, Pieces, Words
from jmt.features.lexicons import UNKNOWN, Lexicon, Vocabulary

_PRETRAINED_SIZE = 0.3


class TableEmbedding(nn.Module):
    table: Tensor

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


class FrozenEmbedding(TableEmbedding):
    """A pretrained table, kept in 8 bits."""

    scales: Tensor

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(size, width, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(width))

    def fill(self, vectors: np.ndarray) -> None:
        """Store (size, width) vectors, scaled to the size that learned vectors grow to."""
        standardized = torch.from_numpy(vectors / vectors.std() * _PRETRAINED_SIZE)
        self.scales.copy_(standardized.abs().amax(dim=0).clamp(min=1e-6) / 127)
        self.table.copy_((standardized / self.scales).round())

    def look_up(self, rows: Tensor) -> Tensor:
        return self.table[rows].float() * self.scales


def build_embedding(settings: Embedding, lexicon: Lexicon) -> TableEmbedding:
    if isinstance(settings, Pieces):
        return FrozenEmbedding(lexicon.size, settings.width)
    if isinstance(settings, Words) and isinstance(lexicon, Vocabulary):
        return WordEmbedding(settings, lexicon)
    return LearnedEmbedding(lexicon.size, settings.width, settings.initial_range)
