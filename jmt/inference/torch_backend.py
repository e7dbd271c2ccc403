"""Scores from the torch network: during training, on a GPU, or as the float32 reference."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch

from jmt.features.blueprint import Blueprint
from jmt.model.devices import mixed_precision
from jmt.model.network import Network
from jmt.model.weights import blank_network
from jmt.tasks.base import Arrays


class TorchBackend:
    workers = 1  # Torch spreads each operation over its own threads.

    def __init__(self, network: Network) -> None:
        self._network = network.eval()

    def __getstate__(self) -> tuple[Blueprint, Arrays, torch.device]:
        """Only the weights travel to another process: a transformer's modules cannot."""
        network = self._network
        weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
        return network.blueprint, weights, network.device

    def __setstate__(self, state: tuple[Blueprint, Arrays, torch.device]) -> None:
        blueprint, weights, device = state
        network = blank_network(blueprint)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        self._network = network.to(device)

    @torch.inference_mode()
    def score(self, batch: Arrays, request: Collection[str]) -> dict[str, Arrays]:
        with self._precision():
            outputs = self._network(self._network.tensors(batch), request)
        return {
            task: {name: tensor.float().cpu().numpy() for name, tensor in tensors.items()}
            for task, tensors in outputs.items()
        }

    @torch.inference_mode()
    def rescore(self, task: str, inputs: Arrays) -> np.ndarray:
        with self._precision():
            return self._network.head(task).rescore(self._network.tensors(inputs)).cpu().numpy()

    def _precision(self) -> AbstractContextManager[object]:
        """Mixed on a GPU. A CPU keeps float32, so that no label depends on the batch."""
        device = self._network.device
        return mixed_precision(device) if device.type == "cuda" else nullcontext()
