"""A layer whose word states are composed into one vector, and the orders in which that is done."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from jmt.config.layers import Tree
from jmt.model.heads.base import Tensors
from jmt.model.trees.actions import REDUCE, binarize
from jmt.model.trees.composer import Composer, Composition

_ALWAYS, _NEVER = -np.inf, np.inf
"""The thresholds at which a row reduces whenever it may, and only when it must."""


class TreeLayer(nn.Module):
    """``forward`` gives the states of the leaves, as any layer would. ``compose`` joins them."""

    def __init__(self, leaves: Any, settings: Tree) -> None:
        super().__init__()
        self.leaves, self.settings, self.width = leaves, settings, leaves.width
        policy_width = settings.policy_width if settings.has_policy else None
        self.composer = Composer(self.width, settings.tracking, policy_width)
        self.epoch = 1

    @property
    def imitates(self) -> bool:
        """Whether it now follows the given trees, and its policy learns to predict them."""
        is_early = self.settings.order == "supervised" or self.epoch <= self.settings.parsed_epochs
        return self.training and self.settings.needs_trees and is_early

    @property
    def explores(self) -> bool:
        """Whether its policy now learns from the task's loss."""
        return self.training and self.settings.has_policy and not self.imitates

    def forward(self, inputs: Sequence[Tensor], lengths: Tensor) -> Tensor:
        return self.leaves(inputs, lengths)

    def compose(self, states: Tensor, batch: Tensors, draws: bool = False) -> Composition:
        """Compose (rows, words, width) states in float32.

        Args:
            draws: Whether an exploring policy draws its actions, rather than take the likeliest.
        """
        lengths, states = batch["lengths"].cpu().numpy(), states.float()
        shape = (len(lengths), 2 * states.shape[1] - 1)
        with torch.autocast(states.device.type, enabled=False):
            if self.settings.order == "bidirectional":
                return self._both_ways(states, lengths, shape)
            if self.imitates:
                return self._follow(states, lengths, batch["given_heads"].tolist(), shape)
            fixed = {"left_to_right": _ALWAYS, "right_to_left": _NEVER}
            thresholds = np.full(shape, fixed.get(self.settings.order, 0.0))
            if self.explores:  # Drawn in any case, so that the dropout above does not change.
                thresholds += draws * torch.rand(shape).logit(eps=1e-7).numpy()
            return self.composer(states, lengths, thresholds)

    def policy_loss(self, composition: Composition, advantages: Tensor) -> Tensor:
        """A loss of 0 that has the gradient of imitation, or else that of REINFORCE.

        Args:
            advantages: (examples,), by how much the drawn trees lowered each example's loss.
        """
        log_probability = composition.log_probability.view(len(advantages), -1).sum(dim=1)
        weights = 1 / composition.actions.shape[1] if self.imitates else advantages
        loss = -(weights * log_probability).sum()
        return loss - loss.detach()

    def _both_ways(
        self, states: Tensor, lengths: np.ndarray, shape: tuple[int, int]
    ) -> Composition:
        """The mean of the two fixed orders, with the actions of the first."""
        thresholds = np.concatenate([np.full(shape, _ALWAYS), np.full(shape, _NEVER)])
        both = self.composer(states.repeat(2, 1, 1), np.tile(lengths, 2), thresholds)
        vectors, rows = both.vectors.unflatten(0, (2, -1)).mean(dim=0), len(lengths)
        return Composition(vectors, both.actions[:rows], both.log_probability[:rows])

    def _follow(
        self, states: Tensor, lengths: np.ndarray, heads: list[list[int]], shape: tuple[int, int]
    ) -> Composition:
        """A sentence with no tree, such as a teacher's, is left to the policy."""
        thresholds, has_tree = np.zeros(shape), list(map(any, heads))
        for row in np.flatnonzero(has_tree):
            actions = np.array(binarize(heads[row][: lengths[row]]))
            thresholds[row, : len(actions)] = np.where(actions == REDUCE, _ALWAYS, _NEVER)
        vectors, actions, log_probability = self.composer(states, lengths, thresholds)
        return Composition(vectors, actions, log_probability * states.new_tensor(has_tree))
