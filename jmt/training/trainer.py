"""One epoch of training: passes of steps, lesson by lesson."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from jmt.config.training import Training
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.model.devices import keep_cpu_kernels, mixed_precision
from jmt.model.heads.base import Tensors
from jmt.model.network import Network
from jmt.training.anchor import Anchor
from jmt.training.group import Group
from jmt.training.growth import Origins
from jmt.training.optimizer import Optimizer, clip_gradients
from jmt.training.schedule import Lesson, Pass, learning_rate, plan_epoch


class Diverged(UserError):
    """The loss or its gradient is no longer a number."""


class Trainer:
    """Trains ``network``. What gets scored and saved is ``result``: it, or its running average."""

    def __init__(
        self,
        network: Network,
        lessons: Mapping[str, Lesson],
        training: Training,
        group: Group | None = None,
        origins: Origins | None = None,
    ) -> None:
        if training.batch_size is None:  # Batches cut by words alone come in few enough shapes.
            keep_cpu_kernels()
        self.network, self.lessons, self.training = network, lessons, training
        self.group = group or Group(network.device)
        self.origins = origins or {}
        self.optimizer = Optimizer(network, training)
        self._frozen = {
            name: each for name, each in network.named_parameters() if not each.requires_grad
        }
        self.result = network
        if training.averaging:
            shared = [network.blueprint, *self._frozen.values()]
            self.result = copy.deepcopy(network, {id(each): each for each in shared})
            self.result.to(network.device)  # This packs a copied RNN's weights for cuDNN again.

    def train_epoch(
        self, epoch: int, report: Callable[[str, float], None] = lambda lesson, share_done: None
    ) -> dict[str, float]:
        """Train the epoch with this number, counted from 1, and return each lesson's mean loss."""
        losses = self.train_passes(plan_epoch(self.training, self.lessons, epoch), epoch, report)
        return {name: fmean(losses[name]) for name in self.lessons if name in losses}

    def train_passes(
        self,
        passes: Sequence[Pass],
        epoch: int = 1,
        report: Callable[[str, float], None] = lambda lesson, share_done: None,
    ) -> dict[str, list[float]]:
        """Take these passes as an epoch, and return the loss at each step of each lesson."""
        training = self.training
        torch.manual_seed(training.seed * 100_003 + epoch + (self.group.rank << 20))
        steps = sum(len(batches) for _, batches in passes)
        losses = defaultdict(list)

        self.network.train()
        done = 0
        for name, batches in passes:
            lesson = self.lessons[name]
            anchor = self.anchor(lesson)
            for examples in batches:
                rate = learning_rate(training, epoch - 1 + (done + 0.5) / steps)
                losses[name].append(self.step(lesson, examples, anchor, rate))
                done += 1
                report(name, done / steps)
            anchor.release()
            self._average(len(batches) / steps, epoch)
        return dict(losses)

    def anchor(self, lesson: Lesson) -> Anchor:
        """Take the snapshot for a pass."""
        delta = self.training.delta if lesson.pace.delta is None else lesson.pace.delta
        return Anchor(self.network, lesson.tasks, delta, self.training.head_delta, self.origins)

    def step(
        self, lesson: Lesson, examples: Sequence[Example], anchor: Anchor, rate: float
    ) -> float:
        """Learn from one batch, and return its loss."""
        network, topology = self.network, self.network.blueprint.topology
        batch = network.tensors(network.blueprint.featurize(examples))
        parts = topology.below(lesson.tasks)
        parameters, rows = network.parameters_of(parts), network.table_rows(parts, batch)
        anchor.prepare(rows)
        loss = self.group.sum_gradients(parameters, rows, self._backward(lesson, examples, batch))

        layers = max(*map(topology.depth, lesson.tasks), 1)
        limit = min(self.training.clip, (self.training.clip_per_layer or math.inf) * layers)
        if not math.isfinite(clip_gradients(parameters, limit) + loss.item()):
            names = ", ".join(lesson.tasks)
            raise Diverged(f"the loss of {names} became NaN; try a lower training.learning_rate")
        anchor.pull(rate)
        self.optimizer.step(rate)
        return loss.item()

    def _backward(self, lesson: Lesson, examples: Sequence[Example], batch: Tensors) -> Tensor:
        """Compute the gradient of this process's share of a batch, and return that share's loss."""
        network, tasks = self.network, self.network.blueprint.tasks
        share = examples[self.group.rank :: self.group.size]
        if not share:
            return torch.zeros((), device=network.device)
        own = batch if self.group.size == 1 else network.tensors(network.blueprint.featurize(share))
        targets = {name: network.tensors(tasks[name].targets(share)) for name in lesson.tasks}
        with mixed_precision(network.device, self.training.precision):
            losses = network.losses(own, targets)
        means = []
        for name, loss in losses.items():
            has_words = tasks[name].unit not in ("sentence", "pair")
            is_per_word = has_words and self.training.loss_per == "word"
            means.append(loss / (batch["lengths"].sum() if is_per_word else len(examples)))
        loss = torch.stack(means).sum()
        (loss * lesson.pace.weight).backward()
        return loss.detach()

    def state_dict(self) -> dict[str, Tensor]:
        """All but the weights of a frozen encoder, which its source still has."""
        return {
            f"{holder_name}/{name}": tensor.cpu()
            for holder_name, holder in self._holders().items()
            for name, tensor in holder.state_dict().items()
            if name not in self._frozen
        }

    def load_state_dict(self, saved: Mapping[str, Tensor]) -> None:
        for holder_name, holder in self._holders().items():
            prefix = f"{holder_name}/"
            own = {
                name.removeprefix(prefix): saved[name] for name in saved if name.startswith(prefix)
            }
            holder.load_state_dict(own if holder is self.optimizer else own | self._frozen)

    def _holders(self) -> dict[str, Any]:
        average = {} if self.result is self.network else {"average": self.result}
        return {"network": self.network, "optimizer": self.optimizer, **average}

    @torch.no_grad()
    def _average(self, share_of_epoch: float, epoch: int) -> None:
        """Move the running average on. Early on it forgets faster, as the weights move fast."""
        if self.result is not self.network:
            kept = min(self.training.averaging, (epoch / (epoch + 4)) ** 4) ** share_of_epoch
            for mean, now in zip(self.result.parameters(), self.network.parameters(), strict=True):
                if now.requires_grad:
                    mean.lerp_(now, 1 - kept)
