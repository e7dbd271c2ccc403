"""A study's figures as JSON, with the command and the hardware that gave them."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import torch

from jmt.files import write_atomically


def write_record(path: Path, figures: dict[str, Any]) -> None:
    """Absolute paths in the command are cut to their last part, as they say nothing to others."""
    words = [Path(word).name if word.startswith("/") else word for word in sys.argv[1:]]
    record = {"command": shlex.join(["jmt", *words]), "hardware": describe_machine(), **figures}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")


def describe_machine() -> str:
    processor = torch.cpu.get_capabilities()
    features = [name for name in ("avx2", "avx512_vnni", "avx512_bf16") if processor.get(name)]
    return f"{processor['cpu_name']} ({', '.join(features)}), {os.cpu_count()} cores"
