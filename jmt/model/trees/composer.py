"""The shift-reduce machine: every row of a batch takes one action at each step."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from jmt.model.heads.base import glorot_linear
from jmt.model.trees.stacks import EMPTY, Stacks

_FORGET_BIAS = 2.0
"""At first a parent keeps most of both children, so that no word is lost in a deep tree."""


class Composition(NamedTuple):
    """A batch of composed sentences.

    Attributes:
        vectors: (rows, width).
        actions: (rows, 2 × words − 1). A shorter sentence's are padded with SHIFT.
        log_probability: (rows,), that the policy gives those actions; 0 without a policy.
    """

    vectors: Tensor
    actions: np.ndarray
    log_probability: Tensor


class TreeCell(nn.Module):
    """The binary Tree-LSTM (Tai et al. 2015). A node's state is (2, width): h, then c."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__()
        self.gates = glorot_linear(2 * width + context_width, 5 * width)
        nn.init.constant_(self.gates.bias[: 2 * width], _FORGET_BIAS)

    def forward(self, children: Tensor, context: Tensor | None) -> Tensor:
        """(nodes, 2, 2, width), the left child first, to their parents (nodes, 2, width)."""
        hidden, memories = children.unbind(dim=2)
        inputs = hidden.flatten(1)
        inputs = inputs if context is None else torch.cat([inputs, context], dim=1)
        gates, candidate = self.gates(inputs).unflatten(1, (5, -1)).split([4, 1], dim=1)
        kept, shown = gates.sigmoid().split([3, 1], dim=1)  # f_left, f_right and i; then o.
        memory = (kept * torch.cat([memories, candidate.tanh()], dim=1)).sum(dim=1, keepdim=True)
        return torch.cat([shown * memory.tanh(), memory], dim=1)


class Composer(nn.Module):
    """The cell, and optionally a tracking LSTM and a policy. Both of those read the window."""

    def __init__(self, width: int, tracking: int | None, policy_width: int | None) -> None:
        super().__init__()
        self.cell = TreeCell(width, tracking or 0)
        self.tracker = nn.LSTMCell(3 * width, tracking) if tracking else None
        self.policy = None
        if policy_width:
            hidden = glorot_linear(3 * width + (tracking or 0), policy_width)
            output = nn.Linear(policy_width, 1)
            nn.init.zeros_(output.weight)
            nn.init.zeros_(output.bias)
            self.policy = nn.Sequential(hidden, nn.ReLU(), output)

    def forward(self, states: Tensor, lengths: np.ndarray, thresholds: np.ndarray) -> Composition:
        """Compose (rows, words, width) states, each of which is its leaf's memory.

        Args:
            thresholds: (rows, 2 × words − 1). Where both actions are possible, a row reduces if
                the policy's log-odds for that exceed its threshold. So 0 takes the likelier
                action, logistic noise draws one, and an infinite value dictates one.
        """
        stacks = Stacks(torch.stack([states.tanh(), states], dim=2), lengths)
        reduces, was_free = np.zeros(thresholds.shape, bool), np.zeros(thresholds.shape, bool)
        log_odds, tracked, context = [], None, None
        for step in range(thresholds.shape[1]):
            window = stacks.window()
            can_reduce, can_shift = window[:, 0] != EMPTY, window[:, 2] != EMPTY
            if self.tracker:
                tracked = self.tracker(stacks.read(window)[:, :, 0].flatten(1), tracked)
                context = tracked[0]
            preference: np.ndarray | float = 0.0
            if self.policy:
                log_odds.append(self.policy(_observe(stacks.peek(window), context)))
                preference = log_odds[-1].detach().cpu().numpy()[:, 0]
            was_free[:, step] = can_reduce & can_shift
            reduces[:, step] = can_reduce & (~can_shift | (preference > thresholds[:, step]))

            stacks.shift(np.flatnonzero(can_shift & ~reduces[:, step]))
            if len(rows := np.flatnonzero(reduces[:, step])):
                children = stacks.read(window[rows, :2])
                stacks.reduce(rows, self.cell(children, None if context is None else context[rows]))

        vectors = stacks.read(stacks.window()[:, 1])[:, 0]
        log_probability = vectors.new_zeros(len(vectors))
        if log_odds:
            log_probability = _log_probability(torch.cat(log_odds, dim=1), reduces, was_free)
        return Composition(vectors, reduces.astype(np.int64), log_probability)


def _observe(window: Tensor, context: Tensor | None) -> Tensor:
    """What the policy sees. Its loss trains the policy alone."""
    seen = window[:, :, 0].flatten(1)
    return seen if context is None else torch.cat([seen, context.detach()], dim=1)


def _log_probability(log_odds: Tensor, reduces: np.ndarray, was_free: np.ndarray) -> Tensor:
    """(rows, steps) each, to (rows,). An action that was the only possible one is certain."""
    signs = log_odds.new_tensor(np.where(reduces, 1, -1))
    return (functional.logsigmoid(signs * log_odds) * log_odds.new_tensor(was_free)).sum(dim=1)
