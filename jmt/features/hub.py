"""Models that are named by a folder or by an id on the model hub."""

import logging
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from jmt.errors import UserError
from jmt.features.runs import RUNS, newest_finished_run

logger = logging.getLogger(__name__)

_MODEL_FILES = ("*.json", "*.safetensors", "*.onnx")


def find_model(name: str | PathLike[str] | None) -> Path:
    """The folder of a jmt model: by default, that of the newest finished run.

    ``owner/name`` is a hub id only if it cannot be a mistyped path, as ``runs/englsh`` can.
    """
    if name is None:
        return newest_finished_run()
    path = Path(name).expanduser()
    is_id = isinstance(name, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
    if not is_id or path.parent == RUNS or path.parent.exists():
        return path
    logger.info("Using the model %s from the model hub", name)
    return fetch(str(name), _MODEL_FILES)


def fetch(source: str, patterns: Sequence[str]) -> Path:
    """The folder itself, or the hub's cache folder with the files that match."""
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=list(patterns)))
    except Exception as error:  # The hub's client raises errors of several libraries.
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"{source} is no folder, and the model hub did not give it: {cause}"
        ) from error
