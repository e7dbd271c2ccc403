"""Successive regularization: a pull back to where the lower tasks left the shared parameters.

Each step moves an anchored parameter by ``-rate · δ · (θ - θ′)``, where θ′ is the snapshot from
the start of the pass. With SGD that is the gradient of the paper's penalty; with Adam it is
decoupled from the moments, like AdamW's weight decay.
"""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from jmt.model.embeddings import LearnedEmbedding
from jmt.model.network import Network
from jmt.training.growth import Origins, corner


class Anchor:
    """Takes the snapshot for one pass. An inherited parameter is held near its origin instead."""

    def __init__(
        self,
        network: Network,
        tasks: Sequence[str],
        delta: float,
        head_delta: float,
        origins: Origins,
    ) -> None:
        self.tables: dict[Tensor, TableAnchor] = {}
        self.snapshots: dict[nn.Parameter, tuple[Tensor, float]] = {}
        topology = network.blueprint.topology
        anchored = topology.anchored(tasks[0])
        for part in topology.below(tasks):
            module = network.module(part)
            usual = (head_delta if part.kind == "heads" else delta) if part in anchored else 0
            for parameter in network.parameters_of([part]):
                origin, strength = origins.get(parameter, (None, usual))
                if strength and isinstance(module, LearnedEmbedding) and parameter is module.table:
                    self.tables[parameter] = TableAnchor(parameter, strength, origin)
                elif strength:
                    snapshot = parameter.detach().clone() if origin is None else origin
                    self.snapshots[parameter] = (snapshot, strength)

    def prepare(self, rows: Mapping[Tensor, Tensor]) -> None:
        """Bring up to date the rows of each table that a batch is about to read."""
        for parameter, table in self.tables.items():
            table.settle(rows[parameter])

    @torch.no_grad()
    def pull(self, rate: float) -> None:
        """One step's pull. Call it between the backward pass and the optimizer's step."""
        for parameter, (snapshot, strength) in self.snapshots.items():
            corner(parameter, snapshot).lerp_(snapshot, min(rate * strength, 1))
        for table in self.tables.values():
            table.pull(rate)

    def release(self) -> None:
        """End the pass."""
        for table in self.tables.values():
            table.settle(table.touched.nonzero().flatten())


class TableAnchor:
    """Pulls every row of a table, at the cost of only the rows in the batch.

    A row that gets no gradient just shrinks toward its snapshot, by the product of the steps'
    factors. So it can wait until it is next read, and then catch up in one move.
    """

    def __init__(self, table: Tensor, strength: float, origin: Tensor | None = None) -> None:
        self.table, self.strength = table.detach(), strength
        self.snapshot = torch.empty_like(self.table)  # A row is copied when it is first read.
        self.touched = torch.zeros(len(table), dtype=torch.bool, device=table.device)
        if origin is not None:
            self.snapshot[: len(origin)] = origin
            self.touched[: len(origin)] = True
        self.log_shrinkage = 0.0
        self.applied = torch.zeros(len(table), dtype=torch.float64, device=table.device)
        self.current_rows = self.touched.nonzero().flatten()

    def settle(self, rows: Tensor) -> None:
        """Apply all outstanding pulls to some distinct rows."""
        new_rows = rows[~self.touched[rows]]
        self.snapshot[new_rows] = self.table[new_rows]
        self.touched[new_rows] = True
        kept = (self.log_shrinkage - self.applied[rows]).exp().float()
        snapshot, values = self.snapshot.index_select(0, rows), self.table.index_select(0, rows)
        self.table.index_copy_(0, rows, snapshot.lerp_(values, kept[:, None]))
        self.applied[rows] = self.log_shrinkage
        self.current_rows = rows

    def pull(self, rate: float) -> None:
        self.log_shrinkage += math.log(max(1 - rate * self.strength, 1e-30))
        self.settle(self.current_rows)
