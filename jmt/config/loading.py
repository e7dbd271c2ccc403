"""From a bundled name, a YAML or Metal file or a dict, with overrides, to a checked config."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from jmt import bundled
from jmt.config.metal import import_metal
from jmt.config.schema import Config
from jmt.config.section import unknown_name, validate
from jmt.config.task import SPLITS
from jmt.errors import UserError

ConfigSource = str | PathLike[str] | Mapping[str, Any]
_METAL_SUFFIXES = (".conf", ".hocon")
_NAMED_ENTRIES = ("embeddings", "layers", "tasks")
_FILES = {
    *(("tasks", "*", key) for key in (*SPLITS, "folder")),
    *(("embeddings", "*", key) for key in ("file", "cache")),
    ("distillation", "cache"),
}
_MODELS = {("start_from",), ("distillation", "teacher"), ("embeddings", "*", "source")} | {
    (*layer, "tree", "parser")
    for layer in [("encoder",), ("layers", "*"), ("tasks", "*", "encoder")]
}
"""These name a folder or, if there is none, a model on the hub."""


def load_config(source: ConfigSource, overrides: Iterable[str] = ()) -> Config:
    """Load a config and apply ``key.path=value`` overrides, whose values are YAML.

    Paths come out absolute. A task, layer or embedding that is set to null is removed, and no
    layer reads such an embedding.
    """
    if isinstance(source, Mapping):
        values = _inherit(source, Path.cwd(), ())
    else:
        values = _read(_locate(str(source), Path.cwd()), ())
    for override in overrides:
        changes = _anchor_paths(_parse_override(override), Path.cwd())
        _check_removals(values, changes)
        values = _merge(values, changes)
    _disconnect_null_embeddings(values)
    for section in _NAMED_ENTRIES:
        if isinstance(entries := values.get(section), dict):
            values[section] = {name: entry for name, entry in entries.items() if entry is not None}
    return validate(Config, values)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in bundled.CONFIGS.glob("*.yaml"))


def _locate(name: str, folder: Path) -> Path:
    if name in bundled_names():
        return bundled.CONFIGS / f"{name}.yaml"
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise UserError(f"{name}: no such config file; bundled are {', '.join(bundled_names())}")
    return path.resolve()


def _read(path: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    if path in heirs:
        raise UserError(f"{path}: extends: the config inherits from itself")
    is_metal = path.suffix.lower() in _METAL_SUFFIXES
    values = import_metal(path) if is_metal else _parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise UserError(f"{path}: a config is a mapping with at least the key 'tasks'")
    name = re.sub(r"^-|[^\w-]", "_", path.stem)
    return _inherit({"name": name, **values}, path.parent, (*heirs, path))


def _inherit(values: Mapping[str, Any], folder: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    own = _anchor_paths(values, folder)
    if (parent := own.pop("extends", None)) is None:
        return own
    return _merge(_read(_locate(str(parent), folder), heirs), own)


def _merge(base: Any, changes: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _merge(base.get(key), value) for key, value in changes.items()}}


def _check_removals(values: dict[str, Any], changes: dict[str, Any]) -> None:
    """A misspelt name would leave in the model what the user takes to be gone."""
    for section in _NAMED_ENTRIES:
        entries, changed = values.get(section), changes.get(section)
        if isinstance(entries, dict) and isinstance(changed, dict):
            for name, entry in changed.items():
                if entry is None and name not in entries:
                    known = list(map(str, entries))
                    raise unknown_name(f"--set {section}", name, section.removesuffix("s"), known)


def _disconnect_null_embeddings(values: dict[str, Any]) -> None:
    embeddings, layers = values.get("embeddings"), values.get("layers")
    if not (isinstance(embeddings, dict) and isinstance(layers, dict)):
        return
    removed = [name for name in embeddings if embeddings[name] is None and not layers.get(name)]
    for layer in layers.values():
        if isinstance(layer, dict) and isinstance(inputs := layer.get("inputs"), list):
            layer["inputs"] = [source for source in inputs if source not in removed]


def _anchor_paths(values: Any, folder: Path, keys: tuple[str, ...] = ()) -> Any:
    """A copy in which files and folders no longer depend on a place."""
    if isinstance(values, Mapping):
        return {
            key: _anchor_paths(value, folder, (*keys, str(key))) for key, value in values.items()
        }
    place = (keys[0], "*", *keys[2:]) if keys[0] in _NAMED_ENTRIES else keys
    if place == ("distillation", "text") and values is not None:
        files = values if isinstance(values, list) else [values]
        return [_absolute(str(file), folder) for file in files]
    if not isinstance(values, str | PathLike) or place not in _FILES | _MODELS:
        return values
    path = _absolute(values, folder)
    is_near = Path(path).is_dir() or (Path(path).parent != folder and Path(path).parent.is_dir())
    return path if place in _FILES or is_near else str(values)


def _absolute(path: str | PathLike[str], folder: Path) -> str:
    return str((folder / Path(path).expanduser()).resolve())


def _parse_override(override: str) -> dict[str, Any]:
    keys, equals, text = override.partition("=")
    if not equals:
        raise UserError(f"--set {override}: write KEY=VALUE, such as training.epochs=5")
    value = _parse_yaml(text, f"--set {keys}")
    for key in reversed(keys.strip().split(".")):
        value = {key: value}
    return value


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win, which would silently drop a task."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _parse_yaml(text: str | bytes, place: str) -> Any:
    try:
        return yaml.load(text, _UniqueKeyLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{place}{line}: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise UserError(f"{place}: not UTF-8 text ({error.reason})") from None
    except ValueError as error:
        cause = f"a value is read as a date or number and is none ({error}); put it in quotes"
        raise UserError(f"{place}: {cause}") from None
