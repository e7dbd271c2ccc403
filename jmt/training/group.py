"""The processes that ``torchrun`` starts. Alone, a process is a group of one.

All take the same batches in the same order, and each computes the gradient of its share.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn

from jmt.errors import UserError
from jmt.model.devices import choose_device

Value = TypeVar("Value")

_PATIENCE = timedelta(days=1)
"""The others wait while the lead downloads, asks a teacher or scores the dev data."""


@dataclass(frozen=True)
class Group:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_lead(self) -> bool:
        """The lead alone writes files."""
        return self.rank == 0

    def from_lead(self, action: Callable[[], Value]) -> Value:
        """Run something in the lead only, and give everyone its result or its refusal."""
        if self.size == 1:
            return action()
        outcome: list[Any] = [None]
        try:
            outcome = [action() if self.is_lead else None]
        except (UserError, OSError) as error:
            outcome = [error]
        distributed.broadcast_object_list(outcome)
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def lead_first(self, action: Callable[[], Value]) -> Value:
        """Run something everywhere, but first in the lead, whose files the others then find."""
        results: list[Value] = []
        self.from_lead(lambda: results.append(action()))
        return results[0] if results else action()

    def sum_gradients(
        self, parameters: Sequence[nn.Parameter], rows: Mapping[Tensor, Tensor], loss: Tensor
    ) -> Tensor:
        """Add up everyone's gradients and loss in one exchange, and return the loss.

        Args:
            rows: For each sparse table, the sorted rows that the whole batch may read. Only
                those travel.
        """
        if self.size == 1:
            return loss
        parts = [_dense_gradient(parameter, rows.get(parameter)) for parameter in parameters]
        joined = torch.cat([*(part.flatten() for part in parts), loss.reshape(1)])
        distributed.all_reduce(joined)
        sums = joined[:-1].split([part.numel() for part in parts])
        for parameter, part, summed in zip(parameters, parts, sums, strict=True):
            gradient = summed.view_as(part)
            if parameter in rows:
                used = gradient.any(dim=1)
                gradient = torch.sparse_coo_tensor(
                    rows[parameter][None, used],
                    gradient[used],
                    parameter.shape,
                    check_invariants=False,
                )
            parameter.grad = gradient
        return joined[-1]


def _dense_gradient(parameter: Tensor, rows: Tensor | None) -> Tensor:
    gradient = parameter.grad
    if rows is None:
        return torch.zeros_like(parameter) if gradient is None else gradient
    dense = parameter.new_zeros(len(rows), parameter.shape[1])
    if gradient is not None:
        dense.index_add_(0, torch.searchsorted(rows, gradient._indices()[0]), gradient._values())
    return dense


@contextmanager
def join_group(device_name: str | None) -> Iterator[Group]:
    """Of several processes, each takes the GPU with its own number, and touches no other."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        yield Group(choose_device(device_name))
        return
    if (device_name or choose_device(None).type).startswith("cuda"):
        device_name = f"cuda:{os.environ.get('LOCAL_RANK', 0)}"
    device = choose_device(device_name)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    is_ours = not distributed.is_initialized()
    if is_ours:
        distributed.init_process_group(
            "nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE
        )
    try:
        yield Group(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        if is_ours:
            distributed.destroy_process_group()
