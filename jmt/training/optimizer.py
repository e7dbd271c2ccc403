"""Clipping and the update, for dense parameters and sparse tables alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from jmt.config.training import Training
from jmt.model.embeddings import LearnedEmbedding
from jmt.model.heads.base import Head
from jmt.model.network import Network
from jmt.model.transformer import TransformerEmbedding


class Optimizer:
    """Weight decay covers the matrices of layers and heads: no biases, and no embeddings."""

    def __init__(self, network: Network, training: Training) -> None:
        self._parameters = dict(network.named_parameters())
        decays = {"layers": training.weight_decay, "heads": training.head_weight_decay}
        tables: list[nn.Parameter] = []
        kinds: dict[tuple[float, float], list[nn.Parameter]] = {}
        for part in network.blueprint.plan(network.blueprint.tasks):
            module = network.module(part)
            for parameter in network.parameters_of([part]):
                if isinstance(module, LearnedEmbedding) and parameter is module.table:
                    tables.append(parameter)
                else:
                    decay = decays.get(part.kind, 0.0) if parameter.dim() > 1 else 0.0
                    factor = _rate_factor(module, parameter, training)
                    kinds.setdefault((decay, factor), []).append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": group, "weight_decay": decay, "rate_factor": factor}
            for (decay, factor), group in kinds.items()
        ]

        self._optimizers: list[torch.optim.Optimizer]
        if training.optimizer == "sgd":
            self._optimizers = [torch.optim.SGD([*groups, {"params": tables}])]
        else:
            betas = _BETAS[training.optimizer]
            self._optimizers = [
                torch.optim.AdamW(groups, betas=betas, fused=True),
                torch.optim.SparseAdam([{"params": tables}], betas=betas),
            ]

    def step(self, rate: float) -> None:
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate * group.get("rate_factor", 1)
            optimizer.step()
        for parameter in self._parameters.values():
            parameter.grad = None

    def state_dict(self) -> dict[str, Tensor]:
        """The moments and step counts, as ``<parameter's name>:<key>``."""
        names: dict[Tensor, str] = {parameter: name for name, parameter in self._parameters.items()}
        return {
            f"{names[parameter]}:{key}": torch.as_tensor(value)
            for optimizer in self._optimizers
            for parameter, state in optimizer.state.items()
            for key, value in state.items()
        }

    def load_state_dict(self, saved: Mapping[str, Tensor]) -> None:
        owners = {
            parameter: optimizer
            for optimizer in self._optimizers
            for group in optimizer.param_groups
            for parameter in group["params"]
        }
        for label, tensor in saved.items():
            name, _, key = label.rpartition(":")
            parameter = self._parameters[name]
            value: Any = tensor.to(parameter.device) if tensor.is_floating_point() else int(tensor)
            owners[parameter].state[parameter][key] = value


def _rate_factor(module: nn.Module, parameter: Tensor, training: Training) -> float:
    """Adam moves a unit by the rate for each input, which would kill the units of a wide head."""
    if isinstance(module, TransformerEmbedding):
        return module.settings.rate_factor
    if isinstance(module, Head) and parameter.dim() == 2 and training.optimizer != "sgd":
        return min(_MOST_INPUTS_AT_FULL_RATE / parameter.shape[1], 1)
    return 1


_MOST_INPUTS_AT_FULL_RATE = 1000

_BETAS = {"adamw": (0.9, 0.99), "rmsprop": (0.0, 0.99)}
"""RMSprop is Adam without momentum."""


@torch.no_grad()
def clip_gradients(parameters: Sequence[nn.Parameter], limit: float) -> float:
    """Scale the gradients down to a joint norm of at most ``limit``, and return the norm before."""
    gradients = []
    for parameter in parameters:
        if parameter.grad is not None and parameter.grad.is_sparse:
            parameter.grad = parameter.grad.coalesce()
            gradients.append(parameter.grad.values())
        elif parameter.grad is not None:
            gradients.append(parameter.grad)
    norm = float(nn.utils.get_total_norm(gradients))
    if norm > limit:
        for gradient in gradients:
            gradient.mul_(limit / norm)
    return norm
