"""Run folders: what a training run records beside its model, and where runs are found."""

import json
import logging
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

from jmt.config.schema import Config
from jmt.config.section import validate
from jmt.config.task import SPLITS
from jmt.errors import UserError
from jmt.files import reading
from jmt.tasks.registry import task_settings

logger = logging.getLogger(__name__)

RUNS = Path("runs")
RECORD = "run.json"
"""The config with every setting spelled out. It is written first."""
SUMMARY = "summary.json"
"""Final scores, time and memory. It is written last, and marks a run as finished."""


def record_of(config: Config) -> dict[str, Any]:
    """A config as JSON values, without any examples that it holds in memory."""
    record = config.model_dump(mode="json", exclude={"tasks"})
    record["tasks"] = {}
    for name, values in config.tasks.items():
        settings = task_settings(name, values)
        in_memory = {split for split in SPLITS if isinstance(getattr(settings, split), list)}
        record["tasks"][name] = settings.model_dump(mode="json", exclude=in_memory)
    return record


def read_record(folder: Path) -> dict[str, Any]:
    with reading(folder / RECORD) as path:
        return json.loads(path.read_bytes())


def read_summary(folder: Path) -> dict[str, Any]:
    with reading(folder / SUMMARY) as path:
        return json.loads(path.read_bytes())


def newest_finished_run() -> Path:
    summaries = list(RUNS.glob(f"*/{SUMMARY}"))
    if not summaries:
        raise UserError(f"no finished run in {RUNS}/: train one with `jmt train`, or give --model")
    folder = max(summaries, key=lambda path: path.stat().st_mtime).parent
    logger.info("Using the model in %s", folder)
    return folder


def choose_folder(config: Config, out: Path | None, resume: bool) -> Path:
    """Where to train. Unless it is resumed, nothing that is there is ever overwritten."""
    folder = out or _default_folder(config.name, resume)
    if not folder.exists() or (folder.is_dir() and not any(folder.glob("[!.]*"))):
        return folder
    if not (folder / RECORD).exists():
        raise UserError(f"{folder}: it holds other files; choose a new or empty folder for --out")
    if not resume and (folder / SUMMARY).exists():
        raise UserError(f"{folder}: a finished run is never overwritten; choose another --out")
    if not resume:
        raise UserError(f"{folder}: it holds an unfinished run; add --resume, or change --out")
    if key := _first_difference(_in_full(read_record(folder)), _in_full(record_of(config))):
        raise UserError(
            f"{folder}: {key[1:]} is not as in this run; --resume needs the same config"
        )
    return folder


def _default_folder(name: str, resume: bool) -> Path:
    """The first free name; or, to resume, the last one taken."""
    numbered = (RUNS / f"{name}-{number}" for number in count(2))
    last, free = RUNS / name, RUNS / name
    while free.exists():
        last, free = free, next(numbered)
    return last if resume else free


def _in_full(record: dict[str, Any]) -> dict[str, Any]:
    """With the defaults of any settings that are newer than the record."""
    return record_of(validate(Config, record))


def _first_difference(saved: Any, given: Any) -> str | None:
    """The key, as ``.training.epochs``, of a value that is not the same. Order counts."""
    if not (isinstance(saved, dict) and isinstance(given, dict)):
        return None if saved == given else ""
    for saved_key, given_key in zip_longest(saved, given):
        if saved_key != given_key:
            return f".{given_key or saved_key}"
        if (rest := _first_difference(saved[saved_key], given[given_key])) is not None:
            return f".{given_key}{rest}"
    return None
