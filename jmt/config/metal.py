"""From a config of Metal, the multi-task learner of clulab/processors, to the keys of jmt's."""

import logging
from collections.abc import Container
from pathlib import Path
from typing import Any, Literal
from unicodedata import normalize

import regex
from pydantic import PositiveFloat, PositiveInt

from jmt.config.metal_blocks import Block
from jmt.config.metal_hocon import read_hocon
from jmt.config.metal_layers import VECTORS, OptionalSize, Stack, add_intermediates, read_initial
from jmt.config.section import Probability
from jmt.config.task import SPLITS

logger = logging.getLogger(__name__)

_TASK_TYPES = {"basic": "tagging", "dual": "dual", "srl": "dual"}
_DECODERS = {"greedy": "greedy", "viterbi": "crf"}
_OPTIMIZERS = {"adam": "adamw", "rmsprop": "rmsprop", "sgd": "sgd"}
_SGD_SCALES = {"loss_per": "example", "clip": 5, "weight_decay": 1e-5, "head_weight_decay": 1e-5}
"""The steps of SGD depend on the gradient's size, so it gets the scales that Metal has."""
_LONGEST_SENTENCE = 1000
_LONGEST_NAME = 48


def import_metal(path: Path) -> dict[str, Any]:
    """Translate a config, and log each of its keys that has no effect."""
    root = Block(path, read_hocon(path))
    mtl = root.block("mtl")
    for key in root.values.keys() - {"mtl"}:
        root.dismiss(key, "it is outside the block mtl")
    root.dismiss("glove", f"pretrained vectors are set by embeddings.{VECTORS}")
    config = _graph(mtl) | {"training": _training(mtl)}
    for key, reason in root.unused():
        logger.warning("%s: %s has no effect: %s.", path.name, key, reason)
    return config


def _graph(mtl: Block) -> dict[str, Any]:
    count = mtl.require("numberOfTasks", PositiveInt)
    blocks = [mtl.block(f"task{number}") for number in range(1, count + 1)]
    mtl.dismiss_numbered("task", f"numberOfTasks is {count}")
    shared = _shared_stack(mtl)
    if all("initial" in task.block("layers") for task in blocks):
        mtl.dismiss("layers", "every task has an initial layer of its own")

    graph: dict[str, Any] = {"embeddings": {VECTORS: None}, "layers": {}, "tasks": {}}
    for task in blocks:
        name = _task_name(task, taken=graph["tasks"])
        stack = _task_stack(task.block("layers"), name, shared)
        graph["embeddings"] |= stack.embeddings
        graph["layers"] |= stack.layers
        graph["tasks"][name] = _task(task, stack)
    return graph


def _shared_stack(mtl: Block) -> Stack | None:
    if "layers" not in mtl or not (layers := mtl.block("layers")).values:
        return None
    if "final" in layers:
        raise layers.fault("final", "a final layer cannot be shared; give each task its own")
    return add_intermediates(read_initial(layers.block("initial")), layers)


def _task_stack(layers: Block, task: str, shared: Stack | None) -> Stack:
    """All that is below a task's head. No task's name has a hyphen, so these names are new."""
    prefix = f"{task}-"
    stack = read_initial(layers.block("initial"), prefix) if "initial" in layers else shared
    if stack is None:
        raise layers.fault("initial", "this block is required when there is no mtl.layers")
    stack = add_intermediates(stack, layers, prefix)
    if stack.layers:
        return stack
    return stack.with_layer(f"{prefix}projection", {"type": "projection"}, dropout=None)


def _task_name(task: Block, taken: Container[str]) -> str:
    """``En POS tagging`` becomes ``en_pos_tagging``. A repeated name gets the block's added."""
    text = normalize("NFKC", task.require("name", str)).lower()
    words = regex.findall(r"[\p{L}\p{M}\p{Nd}]+", text)
    name = "_".join(words)[:_LONGEST_NAME].rstrip("_") or task.place[-1]
    while name in taken:
        name += f"_{task.place[-1]}"
    return name


def _task(task: Block, stack: Stack) -> dict[str, Any]:
    kind = _choice(task, "type", _TASK_TYPES)
    if kind != "dual" and stack.needs_dual:
        raise stack.needs_dual
    task.require("train", str)
    task.dismiss("insertNegatives", "only the heads that the data gives are trained and scored")
    return {
        "type": kind,
        "format": "metal",
        **{split: str(_data_file(task, split)) for split in SPLITS if split in task},
        "features": dict(stack.features),
        "layer": stack.top,
        "weight": task.get("weight", PositiveFloat, 1.0),
        **_head(task.block("layers").block("final"), kind),
    }


def _head(final: Block, kind: str) -> dict[str, Any]:
    head: dict[str, Any] = {"decoder": _choice(final, "inference", _DECODERS), "hidden": []}
    if (dropout := final.get("dropoutProb", Probability)) is not None:
        head["dropout"] = dropout
    if kind == "dual":
        head["distance_width"] = max(final.get("distanceEmbeddingSize", OptionalSize, 0), 0)
    else:
        final.dismiss("distanceEmbeddingSize", "only a task of type dual has heads")
    final.dismiss("nonlinearity", "label scores are left linear")
    final.dismiss("span", "a head reads the whole of its layer's states")
    return head


def _data_file(task: Block, split: str) -> Path:
    """A missing file is no error yet, since an heir or an override may name another."""
    written = task.get(split, str)
    places = [Path.cwd() / written, task.file.parent / written]
    for place in places:
        if place.exists():
            return place
    cause = f"{written} is neither in the working directory nor beside the config"
    logger.warning("%s: %s: %s.", task.file.name, task.path(split), cause)
    return places[0]


def _training(mtl: Block) -> dict[str, Any]:
    training = {
        "schedule": "shards",
        "rounds": mtl.get("shardsPerEpoch", PositiveInt, 10),
        "epochs": mtl.get("maxEpochs", PositiveInt, 100),
        "patience": mtl.get("epochPatience", PositiveInt, 5),
        "optimizer": _choice(mtl, "trainer", _OPTIMIZERS),
        "delta": 0,
        "head_delta": 0,
    }
    if training["optimizer"] == "sgd":
        training |= _SGD_SCALES
    if rate := mtl.get("learningRate", PositiveFloat):
        training |= {"learning_rate": rate, "decay": 0}
    if size := mtl.get("batchSize", PositiveInt):
        training |= {"batch_size": size, "batch_words": size * _LONGEST_SENTENCE}
    return training


def _choice(block: Block, key: str, meanings: dict[str, str]) -> str:
    """What one of Metal's words is called here. The first is Metal's default."""
    words = tuple(meanings)
    return meanings[block.get(key, Literal[words], words[0])]
