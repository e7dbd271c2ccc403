"""How training scales: with ten times the corpus, and with a second core.

    python benchmarks/scaling.py

The corpus is EWT's training data. To enlarge it, it is repeated with every tenth word made new,
so that the vocabulary grows too. A tagger and a parser are trained for two epochs, and the second
is timed: the first also compiles kernels for each shape of batch.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import write_treebank
from recording import record

JMT = ["-m", "jmt", "train"]
TORCHRUN = ["-m", "torch.distributed.run", "--nproc-per-node", "2", "--master-addr", "127.0.0.1"]


def train(words: int, threads: int = 1, processes: int = 1, batch: int = 1000) -> dict[str, float]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_treebank(folder / "train.conllu", words)
        write_treebank(folder / "dev.conllu", 100)
        files = {"train": "train.conllu", "dev": "dev.conllu"}
        config = {
            "tasks": {
                "upos": {"type": "tagging", **files},
                "tree": {"type": "dependency", **files},
            },
            "training": {"epochs": 2, "batch_words": batch},
        }
        (folder / "config.yaml").write_text(json.dumps(config))
        launch = [sys.executable, *(TORCHRUN if processes > 1 else ()), *JMT]
        subprocess.run(
            [*launch, folder / "config.yaml", "--out", folder / "run", "--device", "cpu"],
            env=os.environ | {"OMP_NUM_THREADS": str(threads)},
            check=True,
            capture_output=True,
        )
        first, second = map(json.loads, (folder / "run" / "metrics.jsonl").read_text().splitlines())
    seconds = second["seconds"] - first["seconds"]
    return {
        "seconds": round(seconds, 1),
        "microseconds_per_word": round(1e6 * seconds / words),
        "peak_memory_mb": second["peak_memory_mb"],
    }


def main() -> None:
    sizes = {str(words): train(words) for words in (50_000, 500_000)}
    ways = {"one_thread": {}, "two_threads": {"threads": 2}, "two_processes": {"processes": 2}}
    cores = {
        str(batch): {way: train(250_000, batch=batch, **own) for way, own in ways.items()}
        for batch in (1000, 4000)
    }
    record("scaling", {"corpus_words": sizes, "cores": cores})


if __name__ == "__main__":
    main()
