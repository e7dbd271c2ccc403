"""Two convolutions and an LSTM, with heads for acting and for the auxiliary tasks."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from jmt.studies.unreal.replay import HISTORY, Steps

CELL = 4
"""The side in pixels of a cell of pixel control, and of a MiniGrid tile."""
_CHANNELS = 32
_CONTRAST = 32


class Reading(NamedTuple):
    features: Tensor
    """(time, batch, channels, grid, grid): the second convolution's activations."""
    outputs: Tensor
    """(time, batch, width): the LSTM's."""
    state: Tensor
    """(batch, 2, width): the state in which to read the next frame."""


class Network(nn.Module):
    """For pictures whose side is an odd number of cells."""

    def __init__(self, side: int, actions: int, width: int) -> None:
        super().__init__()
        grid = side // CELL // 2
        self.mean_picture, self.sightings = torch.zeros(3, side, side), 0
        self.convolutions = nn.Sequential(
            _rectified(nn.Conv2d(3, 16, CELL, stride=CELL)),
            _rectified(nn.Conv2d(16, _CHANNELS, 3, stride=2)),
        )
        self.dense = _rectified(nn.Linear(_CHANNELS * grid**2, width))
        self.lstm = nn.LSTMCell(width + actions + 1, width)
        nn.init.kaiming_normal_(self.lstm.weight_ih)
        self.policy, self.value = nn.Linear(width, actions), nn.Linear(width, 1)
        for parameter in (*self.policy.parameters(), *self.value.parameters()):
            nn.init.zeros_(parameter)
        self.pixel_control = ControlHead(width, grid, actions, channels=1, kernel=3, stride=2)
        self.feature_control = ControlHead(width, grid, actions, _CHANNELS, kernel=1, stride=1)
        self.reward_prediction = nn.Sequential(
            _rectified(nn.Linear(HISTORY * width, width)), nn.Linear(width, 3)
        )

    def adapt(self, frames: Tensor) -> None:
        """Count (batch, 3, side, side) into the mean that is taken from every picture."""
        self.sightings += 1
        self.mean_picture.lerp_(frames.float().mean(dim=0), 1 / self.sightings)

    def see(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """(time, batch, 3, side, side) to the features, and to (time, batch, width)."""
        pictures = frames.flatten(0, 1).float().sub_(self.mean_picture).div_(_CONTRAST)
        features = self.convolutions(pictures).unflatten(0, frames.shape[:2])
        return features, self.dense(features.flatten(2))

    def forward(self, steps: Steps) -> Reading:
        """Start in the first step's stored state, and forget everything when an episode ends."""
        features, seen = self.see(steps.frames)
        inputs = torch.cat([seen, steps.actions, steps.rewards[..., None]], dim=-1)
        (hidden, cell), outputs = steps.states[0].unbind(1), []
        for row, continues in zip(inputs, (~steps.ended[..., None]).float(), strict=True):
            hidden, cell = self.lstm(row, (hidden, cell))
            outputs.append(hidden)
            hidden, cell = hidden * continues, cell * continues
        return Reading(features, torch.stack(outputs), torch.stack([hidden, cell], dim=1))


class ControlHead(nn.Module):
    """Duelling Q-values for each unit of a map: (time, batch, width) to (…, actions, units)."""

    def __init__(
        self, width: int, grid: int, actions: int, channels: int, kernel: int, stride: int
    ) -> None:
        super().__init__()
        self.actions = actions
        self.maps = nn.Sequential(
            _rectified(nn.Linear(width, _CHANNELS * grid**2)),
            nn.Unflatten(1, (_CHANNELS, grid, grid)),
            nn.ConvTranspose2d(_CHANNELS, (1 + actions) * channels, kernel, stride),
        )

    def forward(self, outputs: Tensor) -> Tensor:
        maps = self.maps(outputs.flatten(0, 1)).reshape(*outputs.shape[:2], 1 + self.actions, -1)
        value, advantages = maps.split([1, self.actions], dim=2)
        return advantages + (value - advantages.mean(dim=2, keepdim=True))


def _rectified(layer: nn.Linear | nn.Conv2d) -> nn.Module:
    nn.init.kaiming_normal_(layer.weight)
    return nn.Sequential(layer, nn.ReLU())
