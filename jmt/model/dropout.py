"""Dropout for states of shape (rows, words, width) or (rows, width)."""

from typing import Literal

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Draws a mask for each word, or one for each sentence, which is much cheaper on a CPU.

    A sentence's mask serves two rows, so that the sides of a pair lose the same features. With
    separate masks they would seem less alike in training than they do in prediction.
    """

    def __init__(self, probability: float, mask: Literal["word", "sentence"]) -> None:
        super().__init__()
        self.probability = probability
        self.mask = mask

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.probability == 0:
            return states
        if self.mask == "sentence" and states.dim() == 3:
            rows, _, width = states.shape
            draws = torch.rand(rows, 1, width, device=states.device)
            draws[1::2] = draws[: rows - 1 : 2]
        else:
            draws = torch.rand(states.shape, device=states.device)
        return states * ((draws >= self.probability) / (1 - self.probability)).to(states.dtype)
