"""A bidirectional LSTM over padded rows, on which the padding has no effect."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


class Padding(NamedTuple):
    """Where a batch's words are.

    Attributes:
        mask: (rows, words), true at words and false at padding.
        backwards: (words, rows), the places in a flattened (rows, words) array at which to read
            each row from its last word to its first, and then its padding.
        restored: (rows, words), the places in a flattened (words, rows) array that undo this.
    """

    mask: Tensor
    backwards: Tensor
    restored: Tensor

    @classmethod
    def from_lengths(cls, lengths: Tensor, words: int) -> "Padding":
        places = torch.arange(words, device=lengths.device)
        rows = torch.arange(lengths.shape[0], device=lengths.device)[:, None]
        mask = places < lengths[:, None]
        mirrored = torch.where(mask, lengths[:, None] - 1 - places, places)
        return cls(mask, (rows * words + mirrored).T, mirrored * lengths.shape[0] + rows)


class BiLSTM(nn.Module):
    """Two one-way LSTMs. Packed sequences would do, but keep torch from its fused CPU kernels."""

    def __init__(self, input_width: int, units: int) -> None:
        super().__init__()
        self.forwards = _initialized(nn.LSTM(input_width, units))
        self.backwards = _initialized(nn.LSTM(input_width, units))

    def forward(self, inputs: Tensor, padding: Padding) -> Tensor:
        """(rows, words, input width) to (rows, words, 2 × units)."""
        ahead, _ = self.forwards(inputs.transpose(0, 1))
        behind, _ = self.backwards(_take(inputs, padding.backwards, self.backwards.input_size))
        behind = _take(behind, padding.restored, self.backwards.hidden_size)
        return torch.cat([ahead.transpose(0, 1), behind], dim=-1)


def _take(states: Tensor, places: Tensor, width: int) -> Tensor:
    return functional.embedding(places, states.reshape(-1, width))


@torch.no_grad()
def _initialized(lstm: nn.LSTM) -> nn.LSTM:
    """Glorot's range for each gate, and biases of 0 but for the forget gate's 1."""
    units = lstm.hidden_size
    bound = math.sqrt(6 / (lstm.input_size + 2 * units))
    for name, parameter in lstm.named_parameters():
        if name.startswith("weight"):
            parameter.uniform_(-bound, bound)
        else:
            parameter.zero_()
        if name.startswith("bias_hh"):
            parameter[units : 2 * units] = 1
    return lstm
