"""The study's figures, and their tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jmt.config.layers import Tree
from jmt.features.runs import record_of
from jmt.files import write_atomically
from jmt.model.trees.actions import left_branching, right_branching
from jmt.reports.sheet import Sheet, markdown_text
from jmt.studies.records import check_is_own, write_record
from jmt.studies.runner import Result
from jmt.studies.trees.brackets import bracket_f1, bracketed
from jmt.studies.trees.experiment import ORDERS, TASK, Outcome
from jmt.studies.uncertainty import (
    Interval,
    across_seeds,
    mean_and_spread,
    ratio_interval,
    seed_scores,
)

Figures = dict[str, Any]

_RECORD, _PAGE = "trees.json", "README.md"
_BASELINE = "left_to_right"
_LEARNED = [order for order in ORDERS if Tree(order=order).has_policy]
_EXAMPLES, _EXAMPLE_WORDS = 2, range(7, 11)
"""The first test sentences of such a length are shown."""


def check_folder(out: Path) -> None:
    check_is_own(out / _PAGE, out / _RECORD)


def write_report(outcome: Outcome, out: Path) -> list[Sheet]:
    figures = summarize(outcome)
    write_record(out / _RECORD, figures)
    write_atomically(out / _PAGE, page(figures))
    return sheets(figures)


def summarize(outcome: Outcome) -> Figures:
    config, runs, parses = outcome
    references = {
        "parser": list(parses.values()),
        "left branching": [left_branching(len(words)) for words in parses],
        "right branching": [right_branching(len(words)) for words in parses],
    }
    baseline = _squared_errors(runs[_BASELINE])
    orders = {
        order: {
            "runs": [_describe_run(result, references) for result in results],
            "mse_change": _change(_squared_errors(results), baseline)._asdict(),
        }
        for order, results in runs.items()
    }
    settings = record_of(config)
    return {
        "corpus": settings["tasks"][TASK]["corpus"],
        "training": settings["training"],
        "test_examples": baseline.shape[1],
        "test_sentences": len(parses),
        "orders": orders,
        "examples": _examples(outcome),
    }


def sheets(figures: Figures) -> list[Sheet]:
    scores, brackets = [], []
    for order, found in figures["orders"].items():
        runs, change = found["runs"], found["mse_change"]
        cells = [
            _spread([run[split][metric] for run in runs])
            for split, metric in (("dev", "mse"), ("test", "mse"), ("test", "pearson"))
        ]
        interval = "{value:+.3f} ({low:+.3f} to {high:+.3f})".format(**change)
        seconds = f"{np.mean([run['cpu_seconds'] for run in runs]):.0f}"
        scores.append([order, *cells, "" if order == _BASELINE else interval, seconds])
        if order != "bidirectional":
            by_reference = zip(*(run["bracket_f1"].values() for run in runs), strict=True)
            shown = [each if order in _LEARNED else each[:1] for each in by_reference]
            brackets.append([order, *(", ".join(f"{100 * f1:.1f}" for f1 in own) for own in shown)])
    return [
        Sheet(
            f"Relatedness of {figures['test_examples']:,} test pairs: mean ± s.d. over seeds",
            ["Order", "Dev MSE", "Test MSE", "Test r", "Test MSE minus first row's (95%)", "CPU s"],
            scores,
        ),
        Sheet(
            f"Bracket F1 on {figures['test_sentences']:,} test sentences, for each seed",
            ["Order", "Against the parser", "Against left branching", "Against right branching"],
            brackets,
        ),
        Sheet(
            "Induced trees",
            ["From", "Tree"],
            [list(row) for example in figures["examples"] for row in example.items()],
        ),
    ]


def page(figures: Figures) -> str:
    tables = (f"## {markdown_text(own.title)}\n\n{own.as_markdown()}" for own in sheets(figures))
    title = "# Orders of composition\n\nWritten by `jmt study trees` from [trees.json](trees.json)."
    return "\n\n".join([title, *tables]) + "\n"


def _describe_run(result: Result, references: Mapping[str, list[list[int]]]) -> Figures:
    trees = list(map(_actions, result["trees"]))
    kept = {key: result[key] for key in ("seed", "dev", "test", "cpu_seconds")}
    return kept | {"bracket_f1": {name: bracket_f1(trees, own) for name, own in references.items()}}


def _examples(outcome: Outcome) -> list[dict[str, str]]:
    fitting = [each for each in enumerate(outcome.parses) if len(each[1]) in _EXAMPLE_WORDS]
    return [
        {"parser": bracketed(words, outcome.parses[words])}
        | {
            f"{order}, seed {run['seed']}": bracketed(words, _actions(run["trees"][at]))
            for order in _LEARNED
            for run in outcome.runs[order]
        }
        for at, words in fitting[:_EXAMPLES]
    ]


def _actions(digits: str) -> list[int]:
    return list(map(int, digits))


def _squared_errors(results: Sequence[Result]) -> np.ndarray:
    """(seeds, examples, 2), as ``ratio_interval`` takes them."""
    errors = np.array([result["errors"] for result in results])
    return np.stack([errors**2, np.ones_like(errors)], axis=-1)


def _change(errors: np.ndarray, baseline: np.ndarray) -> Interval:
    """Of the MSE, over both the test pairs and the seeds."""
    by_seed = [seed_scores(side).tolist() for side in (errors, baseline)]
    return across_seeds(ratio_interval(errors, baseline), by_seed)


def _spread(values: Sequence[float]) -> str:
    mean, spread = mean_and_spread(values)
    return f"{mean:.3f}" + ("" if spread is None else f" ± {spread:.3f}")
