"""Head selection, and a relation classifier for the chosen heads.

Candidate 0 is the root, a learned vector; candidate ``n`` is word ``n``, counted from 1.
"""

import torch
from torch import Tensor, nn

from jmt.model.dropout import Dropout
from jmt.model.heads.base import (
    IMPOSSIBLE,
    Classifier,
    Head,
    HeadInputs,
    HeadSizes,
    Tensors,
    glorot_linear,
    pick_heads,
    summed_loss,
    with_root,
)
from jmt.tasks.dependency import Dependency


class DependencyHead(Head):
    def __init__(self, task: Dependency, sizes: HeadSizes) -> None:
        super().__init__()
        settings, width = task.settings, sizes.states
        self.root = nn.Parameter(torch.zeros(width))
        self.as_dependent: nn.Module = nn.Identity()
        self.as_head: nn.Module = nn.Identity()
        if settings.arc_width:  # Biaffine attention (Dozat and Manning 2017).
            dropout = Dropout(settings.dropout, sizes.dropout_mask)
            self.as_dependent, self.as_head = (
                nn.Sequential(dropout, glorot_linear(width, settings.arc_width), nn.ReLU())
                for _ in range(2)
            )
        arc_width = settings.arc_width or width
        self.match = nn.Linear(arc_width, arc_width, bias=bool(settings.arc_width))
        self.reach = settings.distances
        self.offsets = nn.Linear(arc_width, 2 * self.reach + 1) if self.reach else None
        for parameter in (*self.match.parameters(), *(self.offsets or self.match).parameters()):
            nn.init.zeros_(parameter)
        self.relations = Classifier(2 * width, len(task.labels), settings, sizes)

    def forward(self, inputs: HeadInputs) -> Tensors:
        """``scores`` is (rows, words, 1 + words), and ``states`` (rows, 1 + words, width)."""
        states, mask = inputs.states, inputs.mask
        candidates = with_root(self.root, states)
        dependents = self.as_dependent(states)
        scores = (self.match(dependents) @ self.as_head(candidates).transpose(1, 2)).float()

        places = torch.arange(candidates.shape[1], device=states.device)
        offsets = places - places[1:, None]  # (words, 1 + words)
        if self.offsets is not None:
            # No word heads itself, so the offset 0 is free to stand for the root.
            bins = offsets.clamp(-self.reach, self.reach) * (places > 0) + self.reach
            scores = scores + self.offsets(dependents).gather(2, bins.expand_as(scores))
        is_candidate = torch.cat([mask[:, :1], mask], dim=1)[:, None] & (offsets != 0)
        scores = torch.where(is_candidate, scores, IMPOSSIBLE).log_softmax(dim=-1)
        return {"scores": scores, "states": candidates}

    def rescore(self, inputs: Tensors) -> Tensor:
        """``states`` and (rows, words) ``heads`` to (rows, words, relations)."""
        states, heads = inputs["states"], inputs["heads"]
        return self.relations(torch.cat([states[:, 1:], pick_heads(states, heads)], dim=-1))

    def rescore_example(self, outputs: Tensors) -> Tensors:
        return {"states": outputs["states"], "heads": outputs["scores"].argmax(dim=-1)}

    def loss(self, outputs: Tensors, mask: Tensor, targets: Tensors) -> Tensor:
        heads = targets["heads"]
        relations = self.rescore({"states": outputs["states"], "heads": heads.clamp(min=0)})
        return summed_loss(outputs["scores"], heads) + summed_loss(relations, targets["relations"])
