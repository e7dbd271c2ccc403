"""Dropout for states of shape (rows, words, width) or (rows, width)."""

from typing import Literal

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Draws a mask for each word, or one for each sentence, which is much cheaper on a CPU."""

    def __init__(self, probability: float, mask: Literal["word", "sentence"]) -> None:
        super().__init__()
        self.probability = probability
        self.mask = mask

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.probability == 0:
            return states
        is_shared = self.mask == "sentence" and states.dim() == 3
        shape = (states.shape[0], 1, states.shape[2]) if is_shared else states.shape
        kept = torch.rand(shape, device=states.device) >= self.probability
        return states * (kept / (1 - self.probability)).to(states.dtype)
