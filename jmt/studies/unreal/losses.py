"""The actor-critic's loss and the four auxiliary ones. A stretch of n + 1 frames has n moves."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, cross_entropy

from jmt.studies.unreal.network import CELL, Network
from jmt.studies.unreal.replay import HISTORY, Replay, Steps
from jmt.studies.unreal.settings import Settings


def actor_critic_loss(network: Network, steps: Steps, settings: Settings) -> Tensor:
    outputs = network(steps).outputs
    advantages = _advantages(network.value(outputs), steps, settings.discount)
    log_policy = network.policy(outputs[:-1]).log_softmax(dim=-1)
    gain = (log_policy * steps.actions[1:]).sum(dim=-1, keepdim=True) * advantages.detach()
    entropy = -(log_policy.exp() * log_policy).sum(dim=-1, keepdim=True)
    return _mean(advantages**2 / 2 - gain - settings.entropy_cost * entropy, steps)


def auxiliary_losses(network: Network, replay: Replay, settings: Settings) -> dict[str, Tensor]:
    """Those that are switched on, unweighted. The three recurrent ones share one sample."""
    losses, discount = {}, settings.control_discount
    if settings.reward_prediction and (steps := replay.skewed(settings.copies)):
        losses["reward_prediction"] = reward_prediction_loss(network, steps)
    if not (settings.pixel_control or settings.feature_control or settings.value_replay):
        return losses
    steps = replay.uniform(settings.unroll + 1)
    features, outputs, _ = network(steps)
    if settings.pixel_control:
        values, rewards = network.pixel_control(outputs), pixel_rewards(steps.frames)
        losses["pixel_control"] = control_loss(values, rewards, steps, discount)
    if settings.feature_control:
        values, rewards = network.feature_control(outputs), feature_rewards(features)
        losses["feature_control"] = control_loss(values, rewards, steps, discount)
    if settings.value_replay:
        advantages = _advantages(network.value(outputs), steps, settings.discount)
        losses["value_replay"] = _mean(advantages**2 / 2, steps)
    return losses


def reward_prediction_loss(network: Network, steps: Steps) -> Tensor:
    """Classify the last reward by its sign. Frames of an earlier episode are blanked."""
    current = steps.ended[:HISTORY].flip(0).cumsum(dim=0).flip(0) == 0
    seen = network.see(steps.frames[:HISTORY])[1] * current[..., None]
    scores = network.reward_prediction(seen.transpose(0, 1).flatten(1))
    return cross_entropy(scores, steps.rewards[HISTORY].sign().long() + 1)


def control_loss(values: Tensor, rewards: Tensor, steps: Steps, discount: float) -> Tensor:
    """n-step Q-learning, of (n + 1, batch, actions, units) values from (n, batch, units)."""
    targets = returns(rewards, values.detach().amax(dim=2), steps, discount)
    chosen = (values[:-1] * steps.actions[1:, ..., None]).sum(dim=2)
    return _mean((targets - chosen) ** 2 / 2, steps)


def pixel_rewards(frames: Tensor) -> Tensor:
    """(n + 1, batch, 3, side, side) to (n, batch, cells): the mean absolute change in each."""
    change = frames.float().diff(dim=0).abs_().mean(dim=2)
    return avg_pool2d(change, CELL).flatten(2) / 255


def feature_rewards(features: Tensor) -> Tensor:
    """(n + 1, batch, ...) to (n, batch, units): the activations that a move led to, up to 1."""
    return features[1:].detach().flatten(2).clamp(max=1)


@torch.no_grad()
def returns(rewards: Tensor, values: Tensor, steps: Steps, discount: float) -> Tensor:
    """(n, batch, units) discounted sums, up to the end of the episode or else of the stretch.

    The (n + 1, batch, units) values stand in for what would follow, unless the episode terminated.
    """
    values = values * ~steps.terminated[..., None]
    sums = [values[-1]]
    for time in reversed(range(len(rewards))):
        onward = rewards[time] + discount * sums[-1]
        sums.append(torch.where(steps.ended[time, :, None], values[time], onward))
    return torch.stack(sums[:0:-1])


def _advantages(values: Tensor, steps: Steps, discount: float) -> Tensor:
    return returns(steps.rewards[1:, :, None], values, steps, discount) - values[:-1]


def _mean(losses: Tensor, steps: Steps) -> Tensor:
    """Over (n, batch, units), in which a reset counts as 0."""
    return (losses.mean(dim=2) * ~steps.ended[:-1]).mean()
