"""The latest steps of each copy of the environment."""

from typing import NamedTuple

import torch
from torch import Tensor

HISTORY = 3
"""The frames from which a reward is predicted."""


class Steps(NamedTuple):
    """Frames, each with what led to it. All fields start with (time, batch), or with (batch,).

    Attributes:
        frames: (..., 3, side, side) bytes.
        actions: (..., actions), one-hot. All zero at an episode's first frame.
        ended: The frame is an episode's last, so nothing is done in it and the next starts afresh.
        terminated: It ended by the rules, and not because time ran out.
        states: (..., 2, width): the LSTM's state before it reads the frame.
    """

    frames: Tensor
    actions: Tensor
    rewards: Tensor
    ended: Tensor
    terminated: Tensor
    states: Tensor


class Replay:
    """A ring of steps. Times count from the first step ever added."""

    def __init__(self, first: Steps, capacity: int) -> None:
        self.ring = Steps(*(field.new_zeros(capacity, *field.shape) for field in first))
        self.capacity, self.copies, self.end = capacity, len(first.frames), 0
        self.add(first)

    @property
    def start(self) -> int:
        return max(self.end - self.capacity, 0)

    def add(self, step: Steps) -> None:
        for kept, field in zip(self.ring, step, strict=True):
            kept[self.end % self.capacity] = field
        self.end += 1

    def latest(self, length: int) -> Steps:
        starts = torch.full((self.copies,), self.end - length)
        return self._stretches(starts, torch.arange(self.copies), length)

    def uniform(self, length: int) -> Steps:
        """A random stretch of each copy. It may span episodes."""
        starts = torch.randint(self.start, self.end - length + 1, (self.copies,))
        return self._stretches(starts, torch.arange(self.copies), length)

    def skewed(self, pairs: int) -> Steps | None:
        """Stretches of ``HISTORY`` frames and one more, which is rewarded in half of them.

        None until there are stretches of both kinds.
        """
        times = torch.arange(self.start, self.end)[HISTORY:]
        acted = ~self.ring.ended[(times - 1) % self.capacity]
        rewarded = self.ring.rewards[times % self.capacity] != 0
        kinds = [(acted & kind).nonzero() for kind in (rewarded, ~rewarded)]
        if not all(map(len, kinds)):
            return None
        rows, copies = torch.cat([kind[torch.randint(len(kind), (pairs,))] for kind in kinds]).T
        return self._stretches(times[rows] - HISTORY, copies, HISTORY + 1)

    def _stretches(self, starts: Tensor, copies: Tensor, length: int) -> Steps:
        rows = (starts + torch.arange(length)[:, None]) % self.capacity
        places = (rows * self.copies + copies).flatten()
        fields = (field.flatten(0, 1).index_select(0, places) for field in self.ring)
        return Steps(*(field.unflatten(0, rows.shape) for field in fields))
