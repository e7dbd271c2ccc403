"""Spell out a config's graph: its own layers, or the ladder that its tasks imply."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from jmt.config.layers import Encoder, Layer
from jmt.config.schema import Config
from jmt.config.section import unknown_name, validate
from jmt.errors import UserError
from jmt.tasks.base import Task

Tasks = Mapping[str, Task[Any]]

_PROJECTION = "input"


def wire(config: Config, tasks: Tasks) -> tuple[dict[str, Layer], dict[str, Task[Any]]]:
    """The layers, and the tasks with their ``layer`` and ``labels`` filled in."""
    layers = _ladder(config, tasks) if config.layers is None else _listed(config, tasks)
    is_fed = config.layers is None and config.ladder.label_embeddings
    wired: dict[str, Task[Any]] = {}
    for name, task in tasks.items():
        labels = task.settings.labels
        if labels is None:
            takes_labels = is_fed and task.unit in ("sentence", "pair")
            labels = [lower for lower in wired if takes_labels and wired[lower].unit == task.unit]
        links = {"layer": task.settings.layer or name, "labels": labels}
        wired[name] = replace(task, settings=task.settings.model_copy(update=links))
    return layers, wired


def _listed(config: Config, tasks: Tasks) -> dict[str, Layer]:
    if "ladder" in config.model_fields_set and config.ladder != type(config.ladder)():
        raise UserError("ladder: with 'layers', the links are those that each layer lists")
    layers = {
        name: validate(Layer, {**dict(config.encoder), **values}, "layers", name)
        for name, values in (config.layers or {}).items()
    }
    for name, task in tasks.items():
        if config.start_from and task.settings.layer is None and name not in layers:
            layers |= _next_rung(config, layers, tasks, name)
        elif task.settings.encoder and not config.start_from:
            raise UserError(f"tasks.{name}.encoder: with 'layers', set this on the task's layer")
    return layers


def _next_rung(
    config: Config, layers: Mapping[str, Layer], tasks: Tasks, name: str
) -> dict[str, Layer]:
    """A layer for a task that is added to a model, like the highest one that its sentences use.

    It gets a projection of its own, as the old one keeps only what the old tasks need, and
    reads any embeddings that are added with it.
    """
    lower = list(tasks.values())[: list(tasks).index(name)]
    apt = [task for task in lower if task.unit not in {"frame", "pair"} - {tasks[name].unit}]
    rungs = {task.name: task.settings.layer or task.name for task in apt or lower}
    highest, top = [*rungs.items()][-1]
    if top not in layers:
        raise unknown_name(f"tasks.{highest}.layer", top, "layer", layers)
    below = layers[top]
    read = {source for layer in layers.values() for source in layer.inputs}
    added = [embedding for embedding in config.embeddings if embedding not in read]
    projections = {
        f"{name}_{source}": own.model_copy(update={"inputs": own.inputs + added})
        for source in below.inputs
        if (own := layers.get(source)) and own.type == "projection"
    }
    shortcuts = [source for source in below.inputs if source not in layers]
    shortcuts += [] if projections else added
    taggers = [task for task, rung in rungs.items() if rung == top and tasks[task].unit == "word"]
    inherited = {key: getattr(below, key) for key in Encoder.model_fields}
    changes = config.encoder.model_dump(exclude_unset=True) | tasks[name].settings.encoder
    encoder = validate(Encoder, inherited | changes, "tasks", name, "encoder")
    inputs = [top, *shortcuts, *projections]
    return projections | {
        name: Layer(**dict(encoder), inputs=inputs, labels=below.labels + taggers)
    }


def _ladder(config: Config, tasks: Tasks) -> dict[str, Layer]:
    """One layer for each task that names none, reading the one below, the words and the labels."""
    if not (config.ladder.shortcuts or config.ladder.vertical):
        raise UserError("ladder: without shortcuts and vertical links, upper layers see no words")
    layers: dict[str, Layer] = {}
    words = list(config.embeddings)
    if config.encoder.type == "residual":  # It adds its inputs up, so they need its width.
        plain: dict[str, Any] = {"type": "projection", "depth": 1, "highway": False, "tree": None}
        layers[_PROJECTION] = Layer(**dict(config.encoder) | plain, inputs=words)
        words = [_PROJECTION]

    below: list[str] = []
    taggers: list[str] = []
    for name, task in tasks.items():
        if name in words or name in config.embeddings:
            raise UserError(f"tasks.{name}: the ladder's input has this name; choose another")
        if task.settings.layer in (None, name):
            changed = {**dict(config.encoder), **task.settings.encoder}
            encoder = validate(Encoder, changed, "tasks", name, "encoder")
            vertical = below if config.ladder.vertical else []
            shortcut = words if config.ladder.shortcuts or not below else []
            labels = list(taggers) if config.ladder.label_embeddings else []
            layers[name] = Layer(**dict(encoder), inputs=vertical + shortcut, labels=labels)
            below = below if encoder.tree else [name]
        if task.unit == "word":
            taggers.append(name)
    return layers
