"""Gymnasium environments whose observations are small square pictures, (3, side, side) bytes."""

from functools import partial
from typing import Any

import ale_py
import gymnasium
import numpy as np
import torch
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TransformObservation
from minigrid.minigrid_env import MiniGridEnv

from jmt.errors import UserError
from jmt.studies.unreal.network import CELL

_SIDE = 84
_MOST_CACHED = 50_000

gymnasium.register_envs(ale_py)


def make_environments(name: str, copies: int) -> SyncVectorEnv:
    """An episode's last frame is an observation like any other. The step after it only resets."""
    makers = [partial(_make, name, {})] * copies
    return SyncVectorEnv(makers, autoreset_mode=AutoresetMode.NEXT_STEP)


def _make(name: str, drawn: dict[bytes, np.ndarray]) -> gymnasium.Env:
    try:
        environment = gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise UserError(f"environment {name}: {error}") from None
    world, actions = environment.unwrapped, environment.action_space
    shape, kind = environment.observation_space.shape or (), environment.observation_space.dtype
    if not isinstance(actions, Discrete) or actions.start:
        raise UserError(f"environment {name}: its actions must be discrete, and count from 0")
    if isinstance(world, MiniGridEnv):
        side = world.agent_view_size * CELL
        return TransformObservation(environment, partial(_view, world, drawn), _pictures(side))
    if shape[2:] != (3,) or kind != np.uint8:
        raise UserError(f"environment {name}: its observations must be RGB pictures, as bytes")
    return TransformObservation(environment, _resized, _pictures(_SIDE))


def _pictures(side: int) -> Box:
    return Box(0, 255, (3, side, side), np.uint8)


def _view(world: MiniGridEnv, drawn: dict[bytes, np.ndarray], seen: Any) -> np.ndarray:
    """Drawing is slow and views recur, so each picture is kept under the symbols that it shows."""
    symbols = seen["image"].tobytes()
    if symbols not in drawn:
        if len(drawn) == _MOST_CACHED:
            drawn.clear()
        drawn[symbols] = world.get_frame(tile_size=CELL, agent_pov=True).transpose(2, 0, 1).copy()
    return drawn[symbols]


def _resized(picture: np.ndarray) -> np.ndarray:
    channels = torch.from_numpy(picture.astype(np.float32)).permute(2, 0, 1)
    return torch.nn.functional.adaptive_avg_pool2d(channels, _SIDE).round().byte().numpy()
