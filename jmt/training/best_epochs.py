"""The best epoch's weights, and those of the runners-up if the final model is their mean."""

from pathlib import Path

import torch

from jmt.config.schema import Config
from jmt.features.folder import WEIGHTS
from jmt.model.network import Network
from jmt.model.weights import read_weights, save_weights
from jmt.training.checkpoint import History


class BestEpochs:
    def __init__(self, config: Config, folder: Path) -> None:
        self._folder, self._count = folder, config.training.average_epochs
        self._precision = torch.float16 if config.export == "int8" else torch.float32

    def chosen(self, history: History) -> list[int]:
        """Their numbers, the best first. Of equal epochs the earlier wins."""
        ranked = sorted(history, key=lambda record: -record["score"])
        return [record["epoch"] for record in ranked[: self._count]]

    def consider(self, network: Network, history: History) -> None:
        """Save the latest epoch if it is among the best."""
        if history[-1]["best"]:
            save_weights(network, self._folder / WEIGHTS, self._precision)
        if self._count > 1 and len(history) in self.chosen(history):
            save_weights(network, self._path(len(history)))

    def keep_only(self, epochs: list[int]) -> None:
        for path in set(self._folder.glob(self._path("*").name)) - set(map(self._path, epochs)):
            path.unlink()

    def average_into(self, network: Network, history: History) -> None:
        """Make the mean of the chosen epochs the saved model, if there are several."""
        if self._count > 1:
            epochs = [read_weights(self._path(epoch)) for epoch in self.chosen(history)]
            for name, tensor in network.state_dict().items():
                if tensor.is_floating_point():
                    tensor.copy_(torch.stack([weights[name] for weights in epochs]).mean(dim=0))
            save_weights(network, self._folder / WEIGHTS, self._precision)

    def _path(self, epoch: int | str) -> Path:
        return self._folder / f"epoch-{epoch}.safetensors"
