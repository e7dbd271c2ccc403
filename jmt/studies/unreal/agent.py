"""Synchronous advantage actor-critic: act in every copy of an environment, then update once."""

import time
from typing import NamedTuple

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from jmt.errors import UserError
from jmt.studies.unreal.losses import actor_critic_loss, auxiliary_losses
from jmt.studies.unreal.network import Network
from jmt.studies.unreal.replay import Replay, Steps
from jmt.studies.unreal.settings import Settings

_LONGEST_GRADIENT = 0.5


class Episode(NamedTuple):
    """The sum of its unclipped rewards, and the steps and CPU time spent in all when it ended."""

    score: float
    steps: int
    seconds: float


class Agent:
    def __init__(self, environments: VectorEnv, settings: Settings) -> None:
        torch.manual_seed(settings.seed)
        # Copies count up from this seed, so runs with neighbouring seeds would share layouts.
        frames, _ = environments.reset(seed=int(torch.randint(2**31, ())))
        copies, actions = settings.copies, int(environments.single_action_space.n)  # type: ignore[attr-defined]
        self.environments, self.settings = environments, settings
        self.network = Network(frames.shape[-1], actions, settings.width)
        self.optimizer = torch.optim.Adam(
            self.network.parameters(), settings.learning_rate, fused=True
        )
        self.now = Steps(
            frames=torch.from_numpy(frames),
            actions=torch.zeros(copies, actions),
            rewards=torch.zeros(copies),
            ended=torch.zeros(copies, dtype=torch.bool),
            terminated=torch.zeros(copies, dtype=torch.bool),
            states=torch.zeros(copies, 2, settings.width),
        )
        self.replay = Replay(self.now, max(settings.replay, settings.unroll + 1))
        self.steps, self.scores, self.started = 0, np.zeros(copies), time.process_time()
        self.episodes: list[Episode] = []

    def advance(self) -> dict[str, float]:
        """Act for one unroll and learn from it. Returns each loss."""
        network, settings = self.network, self.settings
        for _ in range(settings.unroll):
            self.act()
        loss = actor_critic_loss(network, self.replay.latest(settings.unroll + 1), settings)
        extras = auxiliary_losses(network, self.replay, settings)
        self.optimizer.zero_grad()
        (loss + sum(getattr(settings, name) * extras[name] for name in extras)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT)
        self.optimizer.step()
        return {name: each.item() for name, each in {"actor_critic": loss, **extras}.items()}

    @torch.no_grad()
    def act(self) -> None:
        self.network.adapt(self.now.frames)
        _, (outputs,), state = self.network(Steps(*(field[None] for field in self.now)))
        policy = self.network.policy(outputs).softmax(dim=-1)
        if policy.isnan().any():
            raise UserError(f"training diverged at step {self.steps}; lower the learning rate")
        choices, acting = policy.multinomial(1), ~self.now.ended[:, None]
        frames, rewards, terminated, truncated, _ = self.environments.step(choices.numpy()[:, 0])
        ended = terminated | truncated
        self.now = Steps(
            frames=torch.from_numpy(frames),
            actions=torch.zeros_like(policy).scatter_(1, choices, acting.float()),
            rewards=torch.from_numpy(rewards.clip(-1, 1)).float(),
            ended=torch.from_numpy(ended),
            terminated=torch.from_numpy(terminated),
            states=state,
        )
        self.replay.add(self.now)
        self.steps += int(acting.sum())
        self.scores += rewards
        for score in self.scores[ended].tolist():
            self.episodes.append(Episode(score, self.steps, time.process_time() - self.started))
        self.scores[ended] = 0
