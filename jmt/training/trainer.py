"""One epoch of training: passes of steps, task by task."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor

from jmt.config.training import Training
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.model.devices import has_fast_bfloat16, keep_cpu_kernels
from jmt.model.network import Network
from jmt.training.anchor import Anchor
from jmt.training.optimizer import Optimizer, clip_gradients
from jmt.training.schedule import learning_rate, plan_epoch


class Diverged(UserError):
    """The loss or its gradient is no longer a number."""


class Trainer:
    """Trains ``network``. What gets scored and saved is ``result``: it, or its running average."""

    def __init__(
        self, network: Network, examples: Mapping[str, Sequence[Example]], training: Training
    ) -> None:
        if training.batch_size is None:  # Batches cut by words alone come in few enough shapes.
            keep_cpu_kernels()
        self.network, self.examples, self.training = network, examples, training
        self.tasks = network.blueprint.tasks
        self.optimizer = Optimizer(network, training)
        self.result = network
        if training.averaging:
            self.result = copy.deepcopy(network, {id(network.blueprint): network.blueprint})
        self._device = next(network.parameters()).device
        self._uses_bfloat16 = training.precision == "bfloat16" or (
            training.precision == "auto" and has_fast_bfloat16(self._device)
        )

    def train_epoch(
        self, epoch: int, report: Callable[[str, float], None] = lambda task, share_done: None
    ) -> dict[str, float]:
        """Train the epoch with this number, counted from 1, and return each task's mean loss."""
        training = self.training
        torch.manual_seed(training.seed * 100_003 + epoch)
        settings = {name: task.settings for name, task in self.tasks.items()}
        passes = plan_epoch(training, settings, self.examples, epoch)
        steps = sum(len(batches) for _, batches in passes)
        losses: dict[str, list[float]] = {name: [] for name in self.tasks}

        self.network.train()
        done = 0
        for task, batches in passes:
            delta = training.delta if settings[task].delta is None else settings[task].delta
            anchor = Anchor(self.network, task, delta, training.head_delta)
            for examples in batches:
                rate = learning_rate(training, epoch - 1 + (done + 0.5) / steps)
                losses[task].append(self.step(task, examples, anchor, rate))
                done += 1
                report(task, done / steps)
            anchor.release()
            self._average(len(batches) / steps, epoch)
        return {name: sum(values) / len(values) for name, values in losses.items()}

    def step(self, name: str, examples: Sequence[Example], anchor: Anchor, rate: float) -> float:
        """Learn from one batch of a task, and return its loss."""
        network, task = self.network, self.tasks[name]
        batch = network.tensors(network.blueprint.featurize(examples))
        anchor.prepare(batch)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._uses_bfloat16):
            loss = network.loss(batch, name, network.tensors(task.targets(examples)))
        is_per_word = self.training.loss_per == "word" and task.unit in ("word", "tree")
        loss = loss / (batch["lengths"].sum() if is_per_word else len(examples))
        (loss * task.settings.weight).backward()

        topology = network.blueprint.topology
        layers = max(topology.depth(name), 1)
        limit = min(self.training.clip, (self.training.clip_per_layer or math.inf) * layers)
        norm = clip_gradients(network.parameters_of(topology.below([name])), limit)
        if not math.isfinite(norm + loss.item()):
            raise Diverged(f"the loss of {name} became NaN; try a lower training.learning_rate")
        anchor.pull(rate)
        self.optimizer.step(rate)
        return loss.item()

    def state_dict(self) -> dict[str, Tensor]:
        return {
            f"{holder_name}/{name}": tensor
            for holder_name, holder in self._holders().items()
            for name, tensor in holder.state_dict().items()
        }

    def load_state_dict(self, saved: Mapping[str, Tensor]) -> None:
        for holder_name, holder in self._holders().items():
            prefix = f"{holder_name}/"
            own = [name for name in saved if name.startswith(prefix)]
            holder.load_state_dict({name.removeprefix(prefix): saved[name] for name in own})

    def _holders(self) -> dict[str, Network | Optimizer]:
        average = {} if self.result is self.network else {"average": self.result}
        return {"network": self.network, "optimizer": self.optimizer, **average}

    @torch.no_grad()
    def _average(self, share_of_epoch: float, epoch: int) -> None:
        """Move the running average on. Early on it forgets faster, as the weights move fast."""
        if self.result is not self.network:
            kept = min(self.training.averaging, (epoch / (epoch + 4)) ** 4) ** share_of_epoch
            for mean, now in zip(self.result.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(now, 1 - kept)
