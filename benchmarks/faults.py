"""Kill training at random moments, and check that it still ends with an unbroken run's weights.

    python benchmarks/faults.py

A kill comes up to two epochs' time after training has begun or resumed, so some fall in the writing
of a checkpoint or in the export. After each, the best model so far must load.
"""

import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from recording import record

import jmt
from jmt.features.folder import WEIGHTS
from jmt.features.runs import read_summary

KILLS, EPOCHS = 20, 6
SETTINGS = [f"training.epochs={EPOCHS}", "encoder.units=8", "training.rounds=2"]
SETTINGS += [f"tasks.{task}.passes=0.05" for task in ("pos", "dependency")]
SETTINGS += [f"tasks.{task}=null" for task in ("chunk", "relatedness", "entailment")]


def train(out: Path, seconds: float | None = None) -> bool:
    """Return whether the run was killed before it ended."""
    line = [sys.executable, "-m", "jmt", "train", "sample", "--resume", "--out", str(out)]
    line += [word for setting in SETTINGS for word in ("--set", setting)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        if seconds is not None:
            any(own.startswith((b"Training", b"Resuming")) for own in process.stderr or ())
            time.sleep(seconds)
            process.kill()
        _, errors = process.communicate()
    if process.returncode > 0:
        raise SystemExit(errors.decode())
    return process.returncode < 0


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    generator, kills, runs = random.Random(0), 0, 0
    with TemporaryDirectory() as name:
        train(unbroken := Path(name, "unbroken"))
        epoch_seconds = read_summary(unbroken)["seconds"] / EPOCHS
        while kills < KILLS:
            out, runs = Path(name, str(runs)), runs + 1
            while kills < KILLS and train(out, generator.uniform(0, 2 * epoch_seconds)):
                kills += 1
                if (out / WEIGHTS).exists():
                    jmt.load(out)("It still works.")
            train(out)
            if (out / WEIGHTS).read_bytes() != (unbroken / WEIGHTS).read_bytes():
                raise SystemExit(f"after {kills} kills, the weights differ from the unbroken run's")
    record("faults", {"kills": kills, "runs_that_ended_with_the_same_weights": runs})


if __name__ == "__main__":
    main()
