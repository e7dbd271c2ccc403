"""What the network asks of a head, and the classifier that all heads end in."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from jmt.config.task import TaskSettings
from jmt.model.dropout import Dropout
from jmt.model.recurrence import take
from jmt.tasks.base import IGNORED

Tensors = Mapping[str, Tensor]

IMPOSSIBLE = -1e9
"""The score of what must not be chosen. Minus infinity would turn gradients into NaN."""


class HeadInputs(NamedTuple):
    """What a head reads.

    Attributes:
        states: (rows, words, width), of its layer.
        mask: (rows, words), true at words.
        embedded: (rows, words, width) for each embedding below its layer.
        labels: (examples, width) for each task whose label embeddings it takes.
        batch: The arrays of ``jmt.features.batching``.
    """

    states: Tensor
    mask: Tensor
    embedded: list[Tensor]
    labels: list[Tensor]
    batch: Tensors = {}  # noqa: RUF012


class HeadSizes(NamedTuple):
    """The widths of a head's inputs, and the kind of dropout mask that its layer uses."""

    states: int
    embedded: list[int]
    labels: list[int]
    dropout_mask: Literal["word", "sentence"]


class Head(nn.Module):
    """Built from a task and its ``HeadSizes``.

    ``forward`` takes ``HeadInputs`` and returns named tensors, among them ``scores``:
    log-probabilities over the last axis.
    """

    def loss(self, outputs: Tensors, mask: Tensor, targets: Tensors) -> Tensor:
        """The loss summed over a batch."""
        raise NotImplementedError

    def rescore(self, inputs: Tensors) -> Tensor:
        """A second stage, which scores again given what the task has decoded."""
        raise NotImplementedError

    def rescore_example(self, outputs: Tensors) -> Tensors | None:
        """Any inputs that ``rescore`` could be traced with, if the head has that stage."""
        return None


class Maxout(nn.Module):
    def __init__(self, input_width: int, width: int, pieces: int) -> None:
        super().__init__()
        self.pieces = pieces
        self.linear = glorot_linear(input_width, width * pieces)
        for piece in self.linear.weight.detach().chunk(pieces):
            nn.init.xavier_uniform_(piece)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.stack(self.linear(inputs).chunk(self.pieces, dim=-1)).amax(dim=0)


class Classifier(nn.Module):
    """ReLU or maxout layers, then a softmax that starts out uniform, each after dropout."""

    def __init__(self, width: int, labels: int, settings: TaskSettings, sizes: HeadSizes) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout, sizes.dropout_mask)
        self.hidden = nn.ModuleList()
        for hidden_width in settings.hidden:
            if settings.maxout:
                self.hidden.append(Maxout(width, hidden_width, settings.maxout))
            else:
                self.hidden.append(nn.Sequential(glorot_linear(width, hidden_width), nn.ReLU()))
            width = hidden_width
        self.output = nn.Linear(width, labels)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        """(..., width) to log-probabilities (..., labels)."""
        for layer in self.hidden:
            inputs = layer(self.dropout(inputs))
        return self.output(self.dropout(inputs)).float().log_softmax(dim=-1)


def glorot_linear(input_width: int, width: int) -> nn.Linear:
    linear = nn.Linear(input_width, width)
    nn.init.xavier_uniform_(linear.weight)
    nn.init.zeros_(linear.bias)
    return linear


def with_root(root: Tensor, states: Tensor) -> Tensor:
    """Put a (width,) vector before each row of states: to (rows, 1 + words, width)."""
    return torch.cat([root.to(states.dtype).expand(states.shape[0], 1, -1), states], dim=1)


def pick_heads(candidates: Tensor, heads: Tensor) -> Tensor:
    """(rows, 1 + words, width) and (rows, words) to (rows, words, width)."""
    starts = torch.arange(heads.shape[0], device=heads.device)[:, None] * candidates.shape[1]
    return take(candidates, starts + heads)


def summed_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """The negative log-likelihood of (rows, words) choices, given (rows, words, options)."""
    return nn.functional.nll_loss(
        scores.flatten(0, 1), gold.flatten(), ignore_index=IGNORED, reduction="sum"
    )
