"""The files of a model folder, and its manifest."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from jmt.config.embeddings import Counted, Embedding, Placed, Vectors
from jmt.config.layers import Layer
from jmt.config.task import SPLITS
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.lexicons import Lexicon, Vocabulary, WordList, WordPieces
from jmt.features.places import Places
from jmt.files import reading, write_atomically
from jmt.tasks.base import Task
from jmt.tasks.registry import TASK_TYPES, task_settings

FORMAT_VERSION = 1

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
GRAPHS = "graphs.json"
"""Lists the ONNX files. It is written after them, so a folder without it runs in torch."""


def write_blueprint(blueprint: Blueprint, folder: Path) -> None:
    """Every setting is spelled out, so that a model does not depend on the defaults of its day."""
    for name, lexicon in blueprint.lexicons.items():
        write_atomically(_lexicon_path(folder, name), lexicon.to_json())
    manifest = {
        "format_version": FORMAT_VERSION,
        "embeddings": {name: entry.model_dump() for name, entry in blueprint.embeddings.items()},
        "layers": {name: layer.model_dump() for name, layer in blueprint.layers.items()},
        "tasks": {name: _describe_task(task) for name, task in blueprint.tasks.items()},
    }
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=1))


def read_blueprint(folder: Path) -> Blueprint:
    if not (folder / MANIFEST).is_file():
        raise UserError(f"{folder}: not a model folder: it has no {MANIFEST}")
    with reading(folder / MANIFEST) as path:
        manifest = json.loads(path.read_bytes())
        check_version(path, manifest["format_version"])
        embeddings = TypeAdapter(dict[str, Embedding]).validate_python(manifest["embeddings"])
        layers = {name: Layer(**values) for name, values in manifest["layers"].items()}
        tasks = {name: _restore_task(name, **entry) for name, entry in manifest["tasks"].items()}
    lexicons = {}
    for name, settings in embeddings.items():
        with reading(_lexicon_path(folder, name)) as path:
            lexicons[name] = read_lexicon(name, settings, path.read_text(encoding="utf-8"))
    return Blueprint(embeddings, lexicons, layers, tasks)


def require_graphs(folder: Path) -> None:
    if not (folder / GRAPHS).exists():
        raise UserError(
            f"{folder}: it has no ONNX graphs: either it has a transformer or a tree, which run "
            "only in torch, or the run is unfinished; finish that with jmt train --resume"
        )


def check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path}: saved in format {version} by a newer jmt; this one reads format "
            f"{FORMAT_VERSION}, so upgrade it"
        )


def _lexicon_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.lexicon.json"


def read_lexicon(name: str, settings: Embedding, description: str) -> Lexicon | Places:
    """The inverse of ``to_json``."""
    if isinstance(settings, Counted):
        return Vocabulary(settings, json.loads(description))
    if isinstance(settings, Placed):
        return Places(name, settings, json.loads(description))
    if isinstance(settings, Vectors):
        return WordList(json.loads(description))
    return WordPieces(description)


def _describe_task(task: Task[Any]) -> dict[str, Any]:
    learned = {field.name: getattr(task, field.name) for field in fields(task)[2:]}
    return {"settings": task.settings.model_dump(exclude={*SPLITS, "folder"}), **learned}


def _restore_task(name: str, settings: dict[str, Any], **learned: Any) -> Task[Any]:
    return TASK_TYPES[settings["type"]](name, task_settings(name, settings), **learned)
