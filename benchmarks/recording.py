"""What the benchmarks share: their figures in results/, with the command and the hardware."""

import json
import sys
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).resolve().parents[1] / "results"


def record(name: str, figures: dict[str, Any]) -> None:
    from jmt.studies.records import describe_command, describe_machine  # They import torch.

    command = describe_command("python", f"benchmarks/{Path(sys.argv[0]).name}")
    report = json.dumps({"command": command, "hardware": describe_machine(), **figures}, indent=1)
    (RESULTS / f"{name}.json").write_text(report + "\n", encoding="utf-8")
    print(report)


def recorded(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_text(encoding="utf-8"))
