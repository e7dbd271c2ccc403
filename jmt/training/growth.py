"""Starting from a trained model: its graph is kept, and gains tasks, labels and words."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from jmt.config.embeddings import Embedding, Transformer
from jmt.config.layout import Layout
from jmt.config.schema import Config
from jmt.config.task import SPLITS
from jmt.config.training import Pace, Training
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.folder import WEIGHTS, read_blueprint
from jmt.features.hub import find_model
from jmt.features.lexicons import UNKNOWN
from jmt.features.runs import read_record
from jmt.features.topology import Part
from jmt.model.network import Network
from jmt.model.weights import read_weights

_DATA_KEYS = {"corpus", "folder", "sections", "holdout", *SPLITS, *Pace.model_fields}
_CHANGEABLE_KEYS = {"dropout", "predicate_column", *_DATA_KEYS, *Layout.model_fields}

Origins = dict[nn.Parameter, tuple[Tensor, float]]
"""For each inherited parameter, its values at the start, and the δ that holds it near them."""


class Start(NamedTuple):
    """The model that a run starts from."""

    folder: Path
    blueprint: Blueprint
    weights: dict[str, Tensor]


def read_start(config: Config) -> Start | None:
    if config.start_from is None:
        return None
    try:
        folder = find_model(config.start_from)
        return Start(folder, read_blueprint(folder), read_weights(folder / WEIGHTS))
    except UserError as error:
        raise UserError(f"start_from: {error}") from None


def inherit(config: Config, start: Start) -> Config:
    """Spell out the old graph in the config. An old task that gets no data has 0 passes."""
    old, entries = start.blueprint, read_record(start.folder)["tasks"]
    embeddings = config.embeddings if "embeddings" in config.model_fields_set else {}
    for section, new, kept in (
        ("embeddings", embeddings, old.embeddings),
        ("layers", config.layers or {}, old.layers),
    ):
        for name in new.keys() & kept.keys():
            raise UserError(f"{section}.{name}: the model of start_from has it, so it is fixed")
    tasks = {}
    for name, task in old.tasks.items():
        links = {"layer": task.settings.layer, "labels": task.settings.labels, "encoder": {}}
        tasks[name] = _continue(name, entries[name] | links, config.tasks.get(name))
    layers = {name: layer.model_dump() for name, layer in old.layers.items()}
    changes = {
        "embeddings": {name: _uncached(own) for name, own in old.embeddings.items()} | embeddings,
        "layers": layers | (config.layers or {}),
        "tasks": tasks | {name: entry for name, entry in config.tasks.items() if name not in tasks},
    }
    return config.model_copy(update=changes)


def _uncached(embedding: Embedding) -> Embedding:
    """A model, which may be a stranger's, does not decide which files a run writes."""
    is_cached = isinstance(embedding, Transformer)
    return embedding.model_copy(update={"cache": None}) if is_cached else embedding


def _continue(name: str, old: dict[str, Any], new: dict[str, Any] | None) -> dict[str, Any]:
    """A task that is listed again without training data goes on with the data that it had."""
    if new is None:
        return old | {"passes": 0}
    for key in (old.keys() & new.keys()) - _CHANGEABLE_KEYS:
        if new[key] != old[key]:
            raise UserError(f"tasks.{name}.{key}: in the model of start_from it is {old[key]!r}")
    dropped = _DATA_KEYS if new.keys() & {"train", "corpus", "folder"} else Pace.model_fields
    return {key: value for key, value in old.items() if key not in dropped} | new


@torch.no_grad()
def copy_weights(start: Start, network: Network) -> None:
    for name, tensor in network.state_dict().items():
        if (old := start.weights.get(name)) is not None:
            tensor[...] = _new_rows(name, old)
            corner(tensor, old).copy_(old)


def _new_rows(name: str, old: Tensor) -> Tensor | int:
    """A new word starts as the unknown one; a new label as the mean one, which never wins."""
    if name.endswith(".table"):
        return old[UNKNOWN]
    return old.float().mean(dim=0) if name.endswith((".output.weight", ".output.bias")) else 0


def guarded_parts(blueprint: Blueprint, trained: Collection[str]) -> list[Part]:
    """What the tasks that get no data depend on."""
    return blueprint.plan(name for name in blueprint.tasks if name not in trained)


def find_origins(
    start: Start, network: Network, trained: Collection[str], training: Training
) -> Origins:
    guarded = set(network.parameters_of(guarded_parts(network.blueprint, trained)))
    return {
        parameter: (
            start.weights[name].to(parameter),
            training.start_delta if parameter in guarded else training.delta,
        )
        for name, parameter in network.named_parameters()
        if name in start.weights and parameter.requires_grad
    }


def corner(grown: Tensor, old: Tensor) -> Tensor:
    """The part of a tensor that was there before rows or columns were added at its ends."""
    return grown[tuple(map(slice, old.shape))]
