"""The trainer's whole state after an epoch, in one file that is replaced atomically."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch

from jmt.errors import UserError
from jmt.features.folder import FORMAT_VERSION, check_version
from jmt.files import reading, write_atomically
from jmt.training.trainer import Trainer

CHECKPOINT = "checkpoint.safetensors"

History = list[dict[str, Any]]
"""One record for each finished epoch: the lines of ``metrics.jsonl``."""


def save_checkpoint(folder: Path, trainer: Trainer, history: History, data_digest: str) -> None:
    """No random state is needed: each epoch seeds its own."""
    tensors = {name: tensor.contiguous() for name, tensor in trainer.state_dict().items()}
    metadata = {
        "format_version": str(FORMAT_VERSION),
        "history": json.dumps(history),
        "data_digest": data_digest,
    }
    write_atomically(folder / CHECKPOINT, safetensors.torch.save(tensors, metadata))


def restore_checkpoint(folder: Path, trainer: Trainer, data_digest: str) -> History:
    """Put the trainer where the checkpoint left off, if there is one."""
    if not (folder / CHECKPOINT).exists():
        return []
    with reading(folder / CHECKPOINT) as path:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
        check_version(path, int(metadata["format_version"]))
        if metadata["data_digest"] != data_digest:
            raise UserError(f"{folder}: the data has changed since this run began; start a new run")
        trainer.load_state_dict(safetensors.torch.load(path.read_bytes()))
        return json.loads(metadata["history"])
