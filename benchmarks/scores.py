"""Record a finished run in results/: its test scores, its cost and its dev curve.

python benchmarks/scores.py runs/english --trained-by "jmt train english" [--pud] [--float32]
"""

import argparse
import json
from pathlib import Path
from typing import Any

from recording import record

import jmt
from jmt.corpus.catalogue import find_corpus
from jmt.features.runs import read_summary
from jmt.inference.evaluation import evaluate, file_examples, own_examples


def scores(model: jmt.Model, gold: dict[str, Any]) -> dict[str, dict[str, float]]:
    return {name: result.scores for name, result in evaluate(model, gold).items()}


def rounded(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 5))


def main() -> None:
    parser = argparse.ArgumentParser(description="Record a run's scores in results/.")
    parser.add_argument("run", type=Path)
    parser.add_argument("--trained-by", required=True, help="the command that made the run")
    parser.add_argument("--pud", action="store_true", help="also score English PUD")
    parser.add_argument("--float32", action="store_true", help="also score test in torch")
    options = parser.parse_args()

    model = jmt.load(options.run)
    test = own_examples(model, options.run, (), "test")
    figures = {
        "trained_by": options.trained_by,
        "training": read_summary(options.run),
        "folder_mb": sum(path.stat().st_size for path in options.run.glob("*.*")) / 1e6,
        "test": scores(model, test),
    }
    if options.float32:
        figures["test_float32"] = scores(jmt.load(options.run, backend="torch"), test)
    if options.pud:
        pud = find_corpus("ud-english-pud")
        pud.fetch()
        figures["pud"] = scores(model, file_examples(model, pud.splits["test"], ()))
    figures["dev_curve"] = dev_curve(model, options.run)
    record(options.run.name, rounded(figures))


def dev_curve(model: jmt.Model, run: Path) -> dict[str, list[float]]:
    """Each task's main metric after each epoch, and the CPU time until then."""
    history = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    curve = {"cpu_seconds": [epoch["cpu_seconds"] for epoch in history]}
    for name in history[0]["dev"]:
        metric = model.blueprint.tasks[name].main_metric
        curve[name] = [epoch["dev"][name][metric] for epoch in history]
    return curve


if __name__ == "__main__":
    main()
