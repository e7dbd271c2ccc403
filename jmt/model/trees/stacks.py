"""The stacks of a whole batch, kept thin (Bowman et al. 2016).

Each node's state is written once, into one table. Stacks hold only the numbers of its rows.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import Function

EMPTY = 0
"""The node of zeros that stands below a stack's bottom and after a sentence's end."""


class Stacks:
    """One stack and one queue of words for each row."""

    def __init__(self, leaves: Tensor, lengths: np.ndarray) -> None:
        """``leaves`` is (rows, words, ...), a state for each word."""
        rows, words, *shape = leaves.shape
        inner_nodes = leaves.new_zeros(int((lengths - 1).sum()), *shape)
        self._table = torch.cat([leaves.new_zeros(1, *shape), leaves.flatten(0, 1), inner_nodes])
        self._used = 1 + rows * words
        self._rows, places = np.arange(rows), np.arange(words + 1)
        leaf_nodes = 1 + self._rows[:, None] * words + places
        self._queues = np.where(places < lengths[:, None], leaf_nodes, EMPTY)
        self._shifted = np.zeros(rows, np.int64)
        self._stacks = np.full((rows, 2 + words), EMPTY)
        self._tops = np.ones(rows, np.int64)

    def window(self) -> np.ndarray:
        """(rows, 3): the nodes below the top, on the top, and next in the queue."""
        rows, stacks, tops = self._rows, self._stacks, self._tops
        nodes = [stacks[rows, tops - 1], stacks[rows, tops], self._queues[rows, self._shifted]]
        return np.stack(nodes, axis=1)

    def read(self, nodes: np.ndarray) -> Tensor:
        """The states of some nodes, in an array of any shape."""
        self._table, states = _Read.apply(self._table, self._places(nodes))
        return states.unflatten(0, nodes.shape)

    def peek(self, nodes: np.ndarray) -> Tensor:
        """Like ``read``, but no gradient flows back."""
        return self._table.detach().index_select(0, self._places(nodes)).unflatten(0, nodes.shape)

    def shift(self, rows: np.ndarray) -> None:
        self._tops[rows] += 1
        self._stacks[rows, self._tops[rows]] = self._queues[rows, self._shifted[rows]]
        self._shifted[rows] += 1

    def reduce(self, rows: np.ndarray, parents: Tensor) -> None:
        """Replace the top two entries of some rows by new nodes with these states."""
        start, self._used = self._used, self._used + len(rows)
        self._table = _Write.apply(self._table, slice(start, self._used), parents)
        self._tops[rows] -= 1
        self._stacks[rows, self._tops[rows]] = np.arange(start, self._used)

    def _places(self, nodes: np.ndarray) -> Tensor:
        return torch.as_tensor(nodes.flatten(), device=self._table.device)


class _Read(Function):
    """Indexing whose backward pass costs only the rows that were read.

    Plain indexing would make a gradient as large as the table at each step. Here the table is
    handed from one use to the next, so that a single gradient is handed back along that chain.
    """

    @staticmethod
    def forward(context: Any, table: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        context.places = places
        context.mark_dirty(table)
        return table, table.index_select(0, places)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        of_table, of_states = gradients
        return of_table.index_add_(0, context.places, of_states), None


class _Write(Function):
    """Fills rows that nothing has read yet, so their gradient need not be cleared."""

    @staticmethod
    def forward(context: Any, table: Tensor, places: slice, states: Tensor) -> Tensor:
        context.places = places
        context.mark_dirty(table)
        table[places] = states
        return table

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor]:
        (of_table,) = gradients
        return of_table, None, of_table[context.places].clone()
