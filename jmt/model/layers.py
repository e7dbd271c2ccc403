"""The encoders that turn a layer's inputs into its states, all (rows, words, width)."""

from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn

from jmt.config.layers import Layer
from jmt.errors import UserError
from jmt.model.dropout import Dropout
from jmt.model.recurrence import BiRNN


class RecurrentLayer(nn.Module):
    """The paper's layer: BiLSTMs, or else GRUs, over the inputs set side by side."""

    def __init__(self, settings: Layer, widths: Sequence[int], dropouts: Sequence[float]) -> None:
        super().__init__()
        self.highway = settings.highway
        self.width = 2 * settings.units + self.highway * sum(widths)
        self.dropouts = nn.ModuleList(Dropout(rate, settings.dropout_mask) for rate in dropouts)
        self.vertical_dropout = Dropout(settings.vertical_dropout, settings.dropout_mask)
        self.stack = nn.ModuleList(
            BiRNN(width, settings.units, settings.type)
            for width in [sum(widths), *[2 * settings.units] * (settings.depth - 1)]
        )

    def forward(self, inputs: Sequence[Tensor], lengths: Tensor) -> Tensor:
        dropped = [dropout(states) for dropout, states in zip(self.dropouts, inputs, strict=True)]
        states = torch.cat(dropped, dim=-1)
        for depth, rnn in enumerate(self.stack):
            states = rnn(self.vertical_dropout(states) if depth else states, lengths)
        return torch.cat([states, *inputs], dim=-1) if self.highway else states


class ResidualLayer(nn.Module):
    """Adds up its inputs, then adds a BiLSTM's reading of the sum and normalizes."""

    def __init__(self, settings: Layer, widths: Sequence[int], dropouts: Sequence[float]) -> None:
        super().__init__()
        width = self.width = 2 * settings.units
        if set(widths) != {width}:
            raise UserError(
                f"a residual layer adds up its inputs, so they must be {width} wide as it is, "
                f"not {', '.join(map(str, widths))}; put a projection layer before it"
            )
        self.dropout = Dropout(dropouts[0], settings.dropout_mask)
        self.stack = nn.ModuleList(BiRNN(width, settings.units) for _ in range(settings.depth))
        self.norms = nn.ModuleList(_normalization(width) for _ in range(settings.depth))

    def forward(self, inputs: Sequence[Tensor], lengths: Tensor) -> Tensor:
        states = reduce(torch.add, inputs)
        for lstm, norm in zip(self.stack, self.norms, strict=True):
            states = norm(states + lstm(self.dropout(states), lengths))
        return states


class ProjectionLayer(nn.Module):
    """Maps the inputs, set side by side, to the width of other layers, one word at a time."""

    def __init__(self, settings: Layer, widths: Sequence[int], dropouts: Sequence[float]) -> None:
        super().__init__()
        self.dropouts = nn.ModuleList(Dropout(rate, settings.dropout_mask) for rate in dropouts)
        self.width = 2 * settings.units
        self.linear = nn.Linear(sum(widths), self.width)
        self.norm = _normalization(self.width)

    def forward(self, inputs: Sequence[Tensor], lengths: Tensor) -> Tensor:
        dropped = [dropout(states) for dropout, states in zip(self.dropouts, inputs, strict=True)]
        return self.norm(self.linear(torch.cat(dropped, dim=-1)))


def _normalization(width: int) -> nn.LayerNorm:
    """Normalized states start as large as an LSTM's outputs, so that neither drowns the other."""
    norm = nn.LayerNorm(width)
    nn.init.constant_(norm.weight, 0.3)
    return norm


LAYER_TYPES = {
    "residual": ResidualLayer,
    "lstm": RecurrentLayer,
    "gru": RecurrentLayer,
    "projection": ProjectionLayer,
}
