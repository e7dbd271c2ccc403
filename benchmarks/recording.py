"""Write a benchmark's figures to results/, with the command and the hardware behind them."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).resolve().parents[1] / "results"


def record(name: str, figures: dict[str, Any]) -> None:
    """Paths in the command are cut to their last part, as they say nothing to others."""
    arguments = [Path(word).name if word.startswith("/") else word for word in sys.argv[1:]]
    command = shlex.join(["python", f"benchmarks/{Path(sys.argv[0]).name}", *arguments])
    report = json.dumps({"command": command, "hardware": _hardware(), **figures}, indent=1)
    (RESULTS / f"{name}.json").write_text(report + "\n", encoding="utf-8")
    print(report)


def _hardware() -> str:
    import torch

    processor = torch.cpu.get_capabilities()
    features = [name for name in ("avx2", "avx512_vnni", "avx512_bf16") if processor.get(name)]
    return f"{processor['cpu_name']} ({', '.join(features)}), {os.cpu_count()} cores"
