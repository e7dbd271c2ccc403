"""The graph as a torch module. Start reading at ``Network.run``."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from jmt.errors import UserError
from jmt.features.blueprint import VECTOR, Blueprint
from jmt.features.lexicons import UNKNOWN
from jmt.features.topology import Part
from jmt.model.embeddings import LearnedEmbedding, build_embedding
from jmt.model.heads.base import Head, HeadInputs, HeadSizes, Tensors
from jmt.model.heads.pooling import max_pool
from jmt.model.layers import LAYER_TYPES
from jmt.model.trees.composer import Composition
from jmt.model.trees.layer import TreeLayer


class Network(nn.Module):
    """One module for each part of a blueprint's topology, named ``kind/name``."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self._inputs = blueprint.topology.inputs
        self._widths: dict[Part, int] = {}
        for part in blueprint.plan(blueprint.tasks):
            self.add_module(str(part), self._build(part))

    def forward(self, batch: Tensors, request: Collection[str]) -> dict[str, Tensors]:
        """The outputs of the requested tasks' heads."""
        return self.run(batch, request)[0]

    def run(
        self, batch: Tensors, request: Collection[str], draws: bool = False
    ) -> tuple[dict[str, Tensors], dict[str, Composition]]:
        """Run what some tasks need, each part once: to their outputs, and any layers' trees."""
        mask = _mask(batch)
        trees: dict[str, Composition] = {}
        values: dict[Part, Tensor] = {}
        outputs: dict[str, Tensors] = {}
        for part in self.blueprint.plan(request):
            module = self.module(part)
            sources = [values[source] for source in self._sources(part)]
            labels = [values[source] for source in self._label_sources(part)]
            match part.kind:
                case "embeddings":
                    values[part] = self.embed(part, batch)
                case "layers":
                    summed_labels = [reduce(torch.add, labels)] if labels else []
                    values[part] = module(sources + summed_labels, batch["lengths"])
                    if isinstance(module, TreeLayer):  # Its vector stands at every word.
                        trees[part.name] = module.compose(values[part], batch, draws)
                        values[part] = trees[part.name].vectors[:, None].expand_as(values[part])
                case "heads":
                    embedded = [values[source] for source in self._embeddings_below(part)]
                    inputs = HeadInputs(sources[0], mask, embedded, labels, batch)
                    outputs[part.name] = module(inputs)
                    values[part] = outputs[part.name]["scores"]
                case "labels":
                    values[part] = module(sources[0].exp())
        if VECTOR in request:
            pooled = max_pool(values[self.blueprint.vector_layer], mask)
            outputs[VECTOR] = {"vectors": pooled}
        return {name: outputs[name] for name in request}, trees

    def embed(self, part: Part, batch: Tensors) -> Tensor:
        module: Any = self.module(part)
        return module(*(batch[key.format(part.name)] for key in module.reads))

    def losses(self, batch: Tensors, targets: Mapping[str, Tensors]) -> dict[str, Tensor]:
        """The loss of each task that has targets, summed over the batch."""
        baselines = self._baselines(batch, targets)
        (outputs, trees), mask = self.run(batch, targets, draws=True), _mask(batch)
        losses = {}
        for task, gold in targets.items():
            head: Any = self.head(task)
            losses[task] = head.loss(outputs[task], mask, gold)
            for name, layer in self.tree_layers([task]).items():
                gained = head.example_losses(baselines.get(task, outputs[task]), gold)
                gained = gained - head.example_losses(outputs[task], gold)
                losses[task] = losses[task] + layer.policy_loss(trees[name], gained.detach())
        return losses

    def tree_layers(self, request: Iterable[str]) -> dict[str, Any]:
        """The ``TreeLayer`` modules that some tasks depend on."""
        return {name: self.module(Part("layers", name)) for name in self.blueprint.trees(request)}

    def module(self, part: Part) -> nn.Module:
        return self._modules[str(part)]  # type: ignore[return-value]

    def head(self, task: str) -> Head:
        return self._modules[str(Part("heads", task))]  # type: ignore[return-value]

    def parameters_of(self, parts: Iterable[Part]) -> list[nn.Parameter]:
        """Those that are trained."""
        every = (parameter for part in parts for parameter in self.module(part).parameters())
        return [parameter for parameter in every if parameter.requires_grad]

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> Tensors:
        """Bring arrays to the network's device."""
        device = self.device
        return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def table_rows(self, parts: Iterable[Part], batch: Tensors) -> dict[Tensor, Tensor]:
        """For each learned table among some parts, the rows that a batch may read, sorted."""
        found = {}
        for part in parts:
            if isinstance(module := self.module(part), LearnedEmbedding):
                rows = batch[f"{part.name}.rows"].flatten()
                found[module.table] = torch.cat([rows, rows.new_tensor([UNKNOWN])]).unique()
        return found

    def _baselines(self, batch: Tensors, request: Collection[str]) -> dict[str, Tensors]:
        """The outputs on the likeliest trees, with the dropout that the next run will have."""
        if not any(layer.explores for layer in self.tree_layers(request).values()):
            return {}
        devices = [self.device] if self.device.type == "cuda" else []
        with torch.no_grad(), torch.random.fork_rng(devices):
            outputs = self(batch, request)
        torch.clear_autocast_cache()  # Weights that were cast here carry no gradient.
        return outputs

    def _sources(self, part: Part) -> list[Part]:
        return [source for source in self._inputs[part] if source.kind != "labels"]

    def _label_sources(self, part: Part) -> list[Part]:
        return [source for source in self._inputs[part] if source.kind == "labels"]

    def _embeddings_below(self, part: Part) -> list[Part]:
        below = self.blueprint.topology.needed([part])
        return [source for source in below if source.kind == "embeddings"]

    def _build(self, part: Part) -> nn.Module:
        blueprint, name = self.blueprint, part.name
        if part.kind in ("embeddings", "layers"):
            if part.kind == "layers":
                module = self._build_layer(part)
            else:
                module = build_embedding(blueprint.embeddings[name], blueprint.lexicons[name])
            self._widths[part] = module.width
            return module

        task = blueprint.tasks[name]
        layer = Part("layers", task.settings.layer)
        if part.kind == "labels":
            self._widths[part] = task.settings.label_width or self._widths[layer]
            table = nn.Linear(len(task.labels), self._widths[part], bias=False)
            nn.init.xavier_uniform_(table.weight)
            return table
        sizes = HeadSizes(
            self._widths[layer],
            [self._widths[source] for source in self._embeddings_below(part)],
            [self._widths[source] for source in self._label_sources(part)],
            blueprint.layers[layer.name].dropout_mask,
        )
        return resolve_name(task.head)(task, sizes)

    def _build_layer(self, part: Part) -> Any:
        layers = self.blueprint.layers
        settings = layers[part.name]
        label_widths = {self._widths[source] for source in self._label_sources(part)}
        if len(label_widths) > 1:
            raise UserError(
                f"layers.{part.name}: the label embeddings of {', '.join(settings.labels)} are "
                "added up, so give those tasks the same label_width"
            )
        widths = [self._widths[source] for source in self._sources(part)] + list(label_widths)
        dropouts = [
            settings.vertical_dropout
            if source in layers and layers[source].type != "projection"
            else settings.input_dropout
            for source in settings.inputs
        ] + [settings.input_dropout] * len(label_widths)
        try:
            module = LAYER_TYPES[settings.type](settings, widths, dropouts)
        except UserError as error:
            raise UserError(f"layers.{part.name}: {error}") from None
        return TreeLayer(module, settings.tree) if settings.tree else module


def _mask(batch: Tensors) -> Tensor:
    """(rows, words), true at words and false at padding."""
    lengths = batch["lengths"]
    return torch.arange(batch["words"].shape[1], device=lengths.device) < lengths[:, None]
