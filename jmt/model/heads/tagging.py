"""A classifier on each word's state, with or without a linear-chain CRF."""

import torch
from torch import Tensor, nn

from jmt.model.heads.base import (
    IMPOSSIBLE,
    Classifier,
    Head,
    HeadInputs,
    HeadSizes,
    Tensors,
    summed_loss,
)
from jmt.tasks.base import IGNORED
from jmt.tasks.chains import Chain
from jmt.tasks.tagging import Tagging


class TaggingHead(Head):
    def __init__(self, task: Tagging, sizes: HeadSizes) -> None:
        super().__init__()
        self.classifier = Classifier(sizes.states, len(task.labels), task.settings, sizes)
        self.crf = CRF(task.rules) if task.settings.decoder == "crf" else None

    def forward(self, inputs: HeadInputs) -> Tensors:
        """``scores`` is (rows, words, labels). A CRF adds the fields of its ``Chain``."""
        return {"scores": self.classifier(inputs.states), **(self.crf() if self.crf else {})}

    def loss(self, outputs: Tensors, mask: Tensor, targets: Tensors) -> Tensor:
        scores, tags = outputs["scores"], targets["tags"]
        if self.crf is None:
            return summed_loss(scores, tags)
        # The gold paths are those that agree with every tag that is given.
        labels = torch.arange(scores.shape[-1], device=scores.device)
        disagrees = (tags[..., None] != labels) & (tags[..., None] != IGNORED)
        both = torch.cat([scores, scores.masked_fill(disagrees, IMPOSSIBLE)])
        all_paths, gold_paths = log_partition(both, mask.repeat(2, 1), outputs).chunk(2)
        return (all_paths - gold_paths).sum().float()


class CRF(nn.Module):
    """Learned scores for the first tag, each step and the last tag, on top of fixed rules."""

    def __init__(self, rules: Chain) -> None:
        super().__init__()
        for name, values in rules._asdict().items():
            self.register_parameter(name, nn.Parameter(torch.zeros(values.shape)))
            self.register_buffer(f"{name}_rules", torch.tensor(values), persistent=False)

    def forward(self) -> Tensors:
        return {
            name: getattr(self, name) + getattr(self, f"{name}_rules") for name in Chain._fields
        }


def log_partition(scores: Tensor, mask: Tensor, chain: Tensors) -> Tensor:
    """The log of the summed weight of all paths: (rows, words, labels) to (rows,).

    Weights are rescaled at each word, so that a step is one matrix product.
    """
    weights, steps = scores.double().exp().unbind(dim=1), chain["transitions"].double().exp()
    reached = chain["start"].double().exp() * weights[0]
    totals = []
    for word_weights, is_word in zip(weights[1:], mask[:, 1:, None].unbind(dim=1), strict=True):
        totals.append(reached.sum(dim=-1, keepdim=True))
        reached = reached / totals[-1]
        reached = torch.where(is_word, reached @ steps * word_weights, reached)
    totals.append(reached @ chain["end"].double().exp()[:, None])
    return torch.cat(totals, dim=-1).log().sum(dim=-1)
