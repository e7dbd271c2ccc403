"""A study's figures as JSON, with the command and the hardware that gave them."""

import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

import torch

from jmt.errors import UserError
from jmt.files import write_atomically


def write_record(path: Path, figures: dict[str, Any]) -> None:
    record = {"command": describe_command("jmt"), "hardware": describe_machine(), **figures}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")


def check_is_own(page: Path, record: Path) -> None:
    """Refuse to replace a page that no earlier run of the study wrote beside its record."""
    if page.exists() and not record.exists():
        cause = f"the study would replace its {page.name}; choose another --out"
        raise UserError(f"{page.parent}: {cause}")


def describe_command(*program: str) -> str:
    """A path outside the working folder is cut to its last part, as it says nothing to others."""

    def shortened(found: re.Match[str]) -> str:
        path = Path(found[0])
        return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name

    return shlex.join(
        [*program, *(re.sub(r"(?<![^=])/.*", shortened, own) for own in sys.argv[1:])]
    )


def describe_machine() -> str:
    processor = torch.cpu.get_capabilities()
    features = [name for name in ("avx2", "avx512_vnni", "avx512_bf16") if processor.get(name)]
    return f"{processor['cpu_name']} ({', '.join(features)}), {os.cpu_count()} cores"
