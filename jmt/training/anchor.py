"""Successive regularization: a pull back to where the lower tasks left the shared parameters.

Each step moves an anchored parameter by ``-rate · δ · (θ - θ′)``, where θ′ is the snapshot from
the start of the pass. With SGD that is the gradient of the paper's penalty; with Adam it is
decoupled from the moments, like AdamW's weight decay.
"""

import math

import torch
from torch import Tensor, nn

from jmt.features.lexicons import UNKNOWN
from jmt.model.embeddings import LearnedEmbedding
from jmt.model.heads.base import Tensors
from jmt.model.network import Network


class Anchor:
    """Takes the snapshot for one pass of a task."""

    def __init__(self, network: Network, task: str, delta: float, head_delta: float) -> None:
        self.tables: dict[str, TableAnchor] = {}
        self.snapshots: dict[nn.Parameter, tuple[Tensor, float]] = {}
        for part in network.blueprint.topology.anchored(task):
            module = network.module(part)
            strength = head_delta if part.kind == "heads" else delta
            if strength and isinstance(module, LearnedEmbedding):
                self.tables[part.name] = TableAnchor(module.table, strength)
            elif strength:
                for parameter in module.parameters():
                    self.snapshots[parameter] = (parameter.detach().clone(), strength)

    def prepare(self, batch: Tensors) -> None:
        """Bring up to date the table rows that a batch is about to read."""
        for name, table in self.tables.items():
            rows = batch[f"{name}.rows"]
            table.settle(torch.cat([rows, rows.new_tensor([UNKNOWN])]).unique())

    @torch.no_grad()
    def pull(self, rate: float) -> None:
        """One step's pull. Call it between the backward pass and the optimizer's step."""
        for parameter, (snapshot, strength) in self.snapshots.items():
            parameter.lerp_(snapshot, min(rate * strength, 1))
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

    def __init__(self, table: Tensor, strength: float) -> None:
        self.table, self.strength = table.detach(), strength
        self.snapshot = torch.empty_like(self.table)  # A row is copied when it is first read.
        self.touched = torch.zeros(len(table), dtype=torch.bool, device=table.device)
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
