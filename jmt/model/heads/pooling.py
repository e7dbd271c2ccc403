"""A classifier on the pooled states of a sentence, or of the two sentences of a pair."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from jmt.model.dropout import Dropout
from jmt.model.heads.base import (
    IMPOSSIBLE,
    Classifier,
    Head,
    HeadInputs,
    HeadSizes,
    Tensors,
    glorot_linear,
)
from jmt.tasks.classification import Classification
from jmt.tasks.similarity import Similarity


class PoolingHead(Head):
    def __init__(self, task: Classification | Similarity, sizes: HeadSizes) -> None:
        super().__init__()
        settings = task.settings
        self.is_pair = task.unit == "pair"
        self.is_ordered = settings.order == "matters"
        self.alignment = None
        width = 2 * sizes.states if self.is_pair else sizes.states
        if self.is_pair and settings.alignment:
            self.alignment = Alignment(settings.alignment, settings.dropout, sizes)
            width = 6 * settings.alignment
        self.classifier = Classifier(sum(sizes.labels) + width, len(task.labels), settings, sizes)

    def forward(self, inputs: HeadInputs) -> Tensors:
        """``scores`` is (examples, labels)."""
        if self.alignment is None:
            pooled = max_pool(inputs.states, inputs.mask)
        else:
            compared = self.alignment(inputs)
            pools = [max_pool(compared, inputs.mask), mean_pool(compared, inputs.mask)]
            pooled = torch.cat(pools, dim=-1)
        features = self._combine(pooled[0::2], pooled[1::2]) if self.is_pair else [pooled]
        return {"scores": self.classifier(torch.cat([*inputs.labels, *features], dim=-1))}

    def loss(self, outputs: Tensors, mask: Tensor, targets: Tensors) -> Tensor:
        """The KL divergence, which for a single gold label is the cross-entropy."""
        return functional.kl_div(outputs["scores"], targets["distribution"], reduction="sum")

    def example_losses(self, outputs: Tensors, targets: Tensors) -> Tensor:
        """(examples,), the terms of ``loss``."""
        terms = functional.kl_div(outputs["scores"], targets["distribution"], reduction="none")
        return terms.sum(dim=-1)

    def _combine(self, first: Tensor, second: Tensor) -> list[Tensor]:
        difference = first - second if self.is_ordered else (first - second).abs()
        # Aligned words already hold the comparison, so how much there is of it counts too.
        return [difference, first * second, *([first + second] if self.alignment else [])]


class Alignment(nn.Module):
    """Compares each word with what it attends to in the other sentence (Chen et al. 2017)."""

    def __init__(self, width: int, dropout: float, sizes: HeadSizes) -> None:
        super().__init__()
        self.dropout = Dropout(dropout, sizes.dropout_mask)
        self.project = glorot_linear(sizes.states + sum(sizes.embedded), width)
        self.likeness_weights = nn.Parameter(torch.ones(len(sizes.embedded)))
        self.compare = glorot_linear(4 * width, width)
        self.compare_likeness = glorot_linear(2 * len(sizes.embedded), width)

    def forward(self, inputs: HeadInputs) -> Tensor:
        """To (rows, words, width), where rows 0 and 1 are the first pair, and so on."""
        partners = torch.arange(inputs.mask.shape[0], device=inputs.mask.device)
        partners = partners.reshape(-1, 2).flip(1).flatten()
        is_word = inputs.mask.index_select(0, partners)[:, None, :, None]

        directions = [functional.normalize(vectors, dim=-1) for vectors in inputs.embedded]
        cosines = [own @ own.index_select(0, partners).transpose(1, 2) for own in directions]
        likeness = torch.stack(cosines, dim=-1).float()  # (rows, words, words, embeddings)
        closest = torch.where(is_word, likeness, -1).amax(dim=2)

        own = self.project(self.dropout(torch.cat([inputs.states, *inputs.embedded], dim=-1)))
        other = own.index_select(0, partners)
        scores = own @ other.transpose(1, 2) * self.project.out_features**-0.5
        scores = scores + (likeness * self.likeness_weights).sum(dim=-1) * _SHARPNESS
        aligned = torch.where(is_word[..., 0], scores, IMPOSSIBLE).softmax(dim=-1) @ other

        contrasts = torch.cat([own, aligned, (own - aligned).abs(), own * aligned], dim=-1)
        matches = torch.cat([closest, (closest - 0.9).relu() * 10], dim=-1)
        return (self.compare(self.dropout(contrasts)) + self.compare_likeness(matches)).relu()


_SHARPNESS = 3
"""Scales cosines so that, from the first step, a word attends mostly to its like."""


def max_pool(states: Tensor, mask: Tensor) -> Tensor:
    """(rows, words, width) to (rows, width)."""
    return torch.where(mask[..., None], states, IMPOSSIBLE).max(dim=1).values


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    """(rows, words, width) to (rows, width)."""
    weights = mask[..., None].to(states.dtype)
    return (states * weights).sum(dim=1) / weights.sum(dim=1)
