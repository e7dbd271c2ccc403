"""What the benchmarks share: their figures in results/, with the command and the hardware."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).resolve().parents[1] / "results"


def record(name: str, figures: dict[str, Any]) -> None:
    """Paths in the command are cut to their last part, as they say nothing to others."""
    from jmt.studies.records import describe_machine  # It imports torch.

    arguments = [Path(word).name if word.startswith("/") else word for word in sys.argv[1:]]
    command = shlex.join(["python", f"benchmarks/{Path(sys.argv[0]).name}", *arguments])
    report = json.dumps({"command": command, "hardware": describe_machine(), **figures}, indent=1)
    (RESULTS / f"{name}.json").write_text(report + "\n", encoding="utf-8")
    print(report)


def recorded(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_text(encoding="utf-8"))


def new_word(number: int) -> str:
    """A different string of letters for each number."""
    return str(number).translate(str.maketrans("0123456789", "aeilnorstu"))
