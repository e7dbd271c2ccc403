"""A tagger that sees each word's state beside that of its given head."""

import torch
from torch import nn

from jmt.model.heads.base import HeadInputs, HeadSizes, Tensors, pick_heads, with_root
from jmt.model.heads.tagging import TaggingHead
from jmt.tasks.dual import Dual

_REACH = 50


class DualHead(TaggingHead):
    def __init__(self, task: Dual, sizes: HeadSizes) -> None:
        width = task.settings.distance_width
        super().__init__(task, sizes._replace(states=2 * sizes.states + width))
        self.root = nn.Parameter(torch.zeros(sizes.states))
        self.offsets = nn.Embedding(2 * _REACH + 1, width) if width else None
        for parameter in self.offsets.parameters() if self.offsets else ():
            nn.init.normal_(parameter, std=0.3)

    def forward(self, inputs: HeadInputs) -> Tensors:
        states, heads = inputs.states, inputs.batch["given_heads"]
        parts = [states, pick_heads(with_root(self.root, states), heads)]
        if self.offsets is not None:
            places = torch.arange(1, heads.shape[1] + 1, device=heads.device)
            offsets = (heads - places).clamp(-_REACH, _REACH) * (heads > 0)
            parts.append(self.offsets(offsets + _REACH))
        return super().forward(inputs._replace(states=torch.cat(parts, dim=-1)))
