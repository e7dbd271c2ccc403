"""Models that are named by a folder or by an id on the model hub."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from jmt.errors import UserError
from jmt.features.runs import RUNS, newest_finished_run

logger = logging.getLogger(__name__)

_MODEL_FILES = ("*.json", "*.safetensors", "*.onnx")
_TIMEOUT_SECONDS = 10


def find_model(name: str | PathLike[str] | None) -> Path:
    """The folder of a jmt model: by default, that of the newest finished run."""
    if name is None:
        return newest_finished_run()
    if not (isinstance(name, str) and "/" in name and _is_hub_id(name)):
        return Path(name).expanduser()
    logger.info("Using the model %s from the model hub", name)
    return fetch(name, _MODEL_FILES)


def fetch(source: str, patterns: Sequence[str]) -> Path:
    """The folder itself, or the hub's cache folder with the files that match, also offline."""
    if Path(source).is_dir():
        return Path(source)
    if not _is_hub_id(source):
        raise UserError(f"{source}: no such folder")
    from huggingface_hub import model_info, snapshot_download

    files: dict[str, Any] = {"allow_patterns": list(patterns), "ignore_patterns": ["*/*"]}
    try:
        model_info(source, revision="main", timeout=_TIMEOUT_SECONDS)  # The next has no limit.
        return Path(snapshot_download(source, **files))
    except Exception as error:  # The hub's client raises errors of several libraries.
        with suppress(Exception):
            return Path(snapshot_download(source, **files, local_files_only=True))
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"{source} is no folder, and the model hub did not give it: {cause}"
        ) from error


def _is_hub_id(name: str) -> bool:
    """``owner/name`` is one only if it cannot be a mistyped path, as ``runs/englsh`` can."""
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        return False
    owner = Path(name).parent
    return "/" not in name or not (owner == RUNS or owner.exists())
