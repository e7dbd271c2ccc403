"""A bidirectional LSTM or GRU over padded rows, on which the padding has no effect."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class BiRNN(nn.Module):
    """Starts with Glorot's range for each gate, and biases of 0 but for the forget gate's 1."""

    def __init__(self, input_width: int, units: int, cell: str = "lstm") -> None:
        super().__init__()
        self.rnn = (nn.GRU if cell == "gru" else nn.LSTM)(input_width, units, bidirectional=True)
        bound = math.sqrt(6 / (input_width + 2 * units))
        for name, parameter in self.rnn.named_parameters():
            if name.startswith("weight"):
                nn.init.uniform_(parameter, -bound, bound)
            else:
                nn.init.zeros_(parameter)
            if name.startswith("bias_hh"):
                nn.init.ones_(parameter[units : 2 * units])

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """(rows, words, input width) and (rows,) to (rows, words, 2 × units)."""
        if torch.onnx.is_in_onnx_export():  # The exporter hands the operator the lengths.
            return self.rnn(inputs.transpose(0, 1))[0].transpose(0, 1)
        if inputs.is_cpu:
            return self._run_padded(inputs, lengths)
        packed = pack_padded_sequence(
            inputs.float(), lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        # Autocast would run cuDNN's RNNs in float16, in which unscaled gradients underflow.
        with torch.autocast(inputs.device.type, enabled=False):
            return pad_packed_sequence(self.rnn(packed)[0], batch_first=True)[0]

    def _run_padded(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Twice as fast on a CPU, whose fused kernels take no packed sequences.

        The backward direction reads each row mirrored, so that its padding too comes last.
        """
        rows, words, _ = inputs.shape
        row, place = torch.arange(rows)[:, None], torch.arange(words)
        mirrored = torch.where(place < lengths[:, None], lengths[:, None] - 1 - place, place)
        ahead = self._run_direction(0, inputs.transpose(0, 1))
        behind = self._run_direction(1, take(inputs, (row * words + mirrored).T))
        return torch.cat([ahead.transpose(0, 1), take(behind, mirrored * rows + row)], dim=-1)

    def _run_direction(self, direction: int, inputs: Tensor) -> Tensor:
        """(words, rows, input width) to (words, rows, units)."""
        zeros = inputs.new_zeros(1, inputs.shape[1], self.rnn.hidden_size)
        is_gru = isinstance(self.rnn, nn.GRU)
        run: Any = torch.gru if is_gru else torch.lstm
        states, *_ = run(
            inputs,
            zeros if is_gru else [zeros, zeros],
            self.rnn.all_weights[direction],
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=self.training,
            bidirectional=False,
            batch_first=False,
        )
        return states


def take(states: Tensor, places: Tensor) -> Tensor:
    """Pick vectors by their places in the flattened first two axes."""
    return functional.embedding(places, states.flatten(0, 1))
